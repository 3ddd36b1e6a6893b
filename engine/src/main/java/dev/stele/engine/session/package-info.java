/**
 * What a logged-in user can do. Every protocol translates to a session. Uses statements, loads and
 * metadata.
 */
@NullMarked
package dev.stele.engine.session;

import org.jspecify.annotations.NullMarked;
