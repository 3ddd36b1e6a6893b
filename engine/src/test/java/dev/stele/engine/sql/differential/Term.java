package dev.stele.engine.sql.differential;

/** A column or an expression. */
record Term(String sql, Kind kind) {}
