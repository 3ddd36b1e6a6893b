/**
 * Plays the SQL case files through any interface to Stele. Uses nothing else of Stele, so that
 * every module's tests can use it.
 */
@NullMarked
package dev.stele.cases;

import org.jspecify.annotations.NullMarked;
