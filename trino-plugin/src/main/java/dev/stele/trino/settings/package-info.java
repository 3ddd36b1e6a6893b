/** The catalog's properties and the session's. Uses no other package of the connector. */
@NullMarked
package dev.stele.trino.settings;

import org.jspecify.annotations.NullMarked;
