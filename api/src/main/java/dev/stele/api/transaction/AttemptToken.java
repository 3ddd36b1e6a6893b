package dev.stele.api.transaction;

import java.io.Serializable;

/**
 * Names the rows that one writer has staged. They count only if the commit is given this token.
 *
 * @param attemptId never reused
 */
public record AttemptToken(long transactionId, long attemptId, long rows) implements Serializable {}
