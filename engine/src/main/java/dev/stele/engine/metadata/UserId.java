package dev.stele.engine.metadata;

/**
 * Whose something is.
 *
 * @param accountId tells the user from an earlier or later one of the same name; 0 for root
 */
public record UserId(String name, long accountId) {}
