/** The one exception that Stele throws at its users, and its stable codes. Uses nothing else. */
@NullMarked
package dev.stele.api.error;

import org.jspecify.annotations.NullMarked;
