package dev.stele.engine.sql.analyze;

/** The label that a statement writes under, and the database that keeps it. */
public record WriteLabel(String database, String label) {}
