/** A server's certificate and key, in the forms that its ports need. It may use Netty. */
@NullMarked
package dev.stele.server.tls;

import org.jspecify.annotations.NullMarked;
