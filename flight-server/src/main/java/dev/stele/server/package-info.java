/** The server process: an engine on a data folder, behind every protocol's listener. */
@NullMarked
package dev.stele.server;

import org.jspecify.annotations.NullMarked;
