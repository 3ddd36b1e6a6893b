/**
 * Stele's types in Arrow's columnar format, read and written on the heap. The server uses it too,
 * so the mapping exists once. Uses only the api module.
 */
@NullMarked
package dev.stele.client.arrow;

import org.jspecify.annotations.NullMarked;
