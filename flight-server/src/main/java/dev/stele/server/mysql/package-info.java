/**
 * MySQL's wire protocol, on Netty. It only translates: sessions, SQL and rights are the engine's.
 * It may use the engine, the client's literals and {@code tls}.
 */
@NullMarked
package dev.stele.server.mysql;

import org.jspecify.annotations.NullMarked;
