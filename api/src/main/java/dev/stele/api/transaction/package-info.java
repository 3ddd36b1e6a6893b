/**
 * What the parties to a transaction pass each other: its options, its handle and the tokens of its
 * writers. Uses only the tables' names and the errors.
 */
@NullMarked
package dev.stele.api.transaction;

import org.jspecify.annotations.NullMarked;
