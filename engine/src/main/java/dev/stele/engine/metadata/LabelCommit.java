package dev.stele.engine.metadata;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The load that a change to a table commits.
 *
 * @param attempts those that count, if it is an open transaction; null for a one-shot load
 * @param rows the count that the writer is told, kept for one that does not hear it
 */
public record LabelCommit(Transaction transaction, @Nullable List<Long> attempts, long rows) {}
