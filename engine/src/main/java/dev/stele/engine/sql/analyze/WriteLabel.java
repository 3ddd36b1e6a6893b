package dev.stele.engine.sql.analyze;

import dev.stele.api.table.TableName;

/** The label that a statement writes under, and the table that it writes to. */
public record WriteLabel(TableName table, String label) {}
