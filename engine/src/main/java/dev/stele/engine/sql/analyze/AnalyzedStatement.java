package dev.stele.engine.sql.analyze;

/** A statement whose names and types are settled. */
public sealed interface AnalyzedStatement permits AnalyzedQuery, AnalyzedInsert, AnalyzedEdit {}
