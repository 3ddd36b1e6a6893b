package dev.stele.engine.sql.analyze;

import dev.stele.api.plan.Plan;
import java.util.List;

/** A bound query or FROM clause. A query's columns match its plan's outputs by position. */
record Relation(Plan plan, List<Column> columns) {}
