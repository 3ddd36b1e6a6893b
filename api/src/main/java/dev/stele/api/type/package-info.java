/** SQL data types. Uses only the error package. */
@NullMarked
package dev.stele.api.type;

import org.jspecify.annotations.NullMarked;
