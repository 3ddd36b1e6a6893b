package dev.stele.engine.sql.parse.ddl;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement that is not a query, an INSERT or an EXPLAIN, as it was written. */
public sealed interface Statement {
  /** A statement that changes the metadata or the session, and gives no rows. */
  sealed interface Change extends Statement {}

  /** A statement that gives rows and changes nothing. */
  sealed interface Inquiry extends Statement {}

  /** A table's name. */
  record Name(@Nullable String database, String table) {}

  /** CREATE DATABASE. */
  record CreateDatabase(String name, boolean ifNotExists, Map<String, String> properties)
      implements Change {}

  /** DROP DATABASE. */
  record DropDatabase(String name, boolean ifExists) implements Change {}

  /** CREATE TABLE. */
  record CreateTable(Name name, boolean ifNotExists, TableSyntax table) implements Change {}

  /** DROP TABLE. */
  record DropTable(Name name, boolean ifExists) implements Change {}

  /** ALTER TABLE ... ADD PARTITION. */
  record AddPartition(Name table, boolean ifNotExists, PartitionSyntax.Single partition)
      implements Change {}

  /** ALTER TABLE ... DROP PARTITION. */
  record DropPartition(Name table, String partition, boolean ifExists) implements Change {}

  /** USE. */
  record Use(String database) implements Change {}

  /** SET, with each name and its value in the order written. */
  record SetVariables(List<Map.Entry<String, String>> assignments) implements Change {}

  /** SHOW DATABASES. */
  record ShowDatabases(@Nullable String pattern) implements Inquiry {}

  /** SHOW TABLES. */
  record ShowTables(@Nullable String database, @Nullable String pattern) implements Inquiry {}

  /** SHOW CREATE TABLE. */
  record ShowCreateTable(Name table) implements Inquiry {}

  /** SHOW PARTITIONS. */
  record ShowPartitions(Name table) implements Inquiry {}

  /** SHOW TABLETS, of the named partitions or, if there are none, of all. */
  record ShowTablets(Name table, List<String> partitions) implements Inquiry {}

  /** DESCRIBE and SHOW COLUMNS. */
  record Describe(Name table) implements Inquiry {}

  /** SHOW VARIABLES. */
  record ShowVariables(@Nullable String pattern) implements Inquiry {}

  /** SHOW WARNINGS. */
  record ShowWarnings() implements Inquiry {}

  /** HELP; the topic may be empty. */
  record Help(String topic) implements Inquiry {}
}
