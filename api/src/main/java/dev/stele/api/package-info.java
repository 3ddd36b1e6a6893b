/** The JSON form of the records in the packages beneath this one. Uses the error package. */
@NullMarked
package dev.stele.api;

import org.jspecify.annotations.NullMarked;
