package dev.stele.client;

/** What a statement gives: rows, which the caller closes, or a count. */
public sealed interface StatementResult permits Rows, UpdateCount {}
