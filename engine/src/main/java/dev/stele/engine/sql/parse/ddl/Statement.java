package dev.stele.engine.sql.parse.ddl;

import dev.stele.engine.metadata.Accounts;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.RecycleBin;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement that is not a query, an INSERT or an EXPLAIN, as it was written. */
public sealed interface Statement {
  /** A statement that changes the metadata or the session, and gives no rows. */
  sealed interface Change extends Statement {}

  /** A change to the definition or the partitions of a table that exists. */
  sealed interface TableChange extends Change {
    Name table();
  }

  /** A statement that creates, changes or drops a view. */
  sealed interface ViewChange extends Change {
    Name name();
  }

  /** A statement that gathers or drops statistics. */
  sealed interface StatisticsChange extends Change {}

  /** A statement that gives rows and changes nothing. */
  sealed interface Inquiry extends Statement {}

  /** An inquiry that works in any catalog. */
  sealed interface Browsing extends Inquiry {}

  /** A change to the cluster's members or settings. A node is named by its id or its address. */
  sealed interface ClusterChange extends Change {}

  /** A change to the external catalogs, or to which catalog is the session's. */
  sealed interface CatalogChange extends Change {}

  /** A statement that a node runs from what it has, even when it can reach no leader. */
  interface Leaderless {}

  /** Such an inquiry. */
  sealed interface LocalInquiry extends Inquiry, Leaderless {}

  /** A table's name. */
  record Name(@Nullable String database, String table) {}

  /** CREATE DATABASE. */
  record CreateDatabase(String name, boolean ifNotExists, Map<String, String> properties)
      implements Change {}

  /** DROP DATABASE. */
  record DropDatabase(String name, boolean ifExists, boolean force) implements Change {}

  /** CREATE TABLE. */
  record CreateTable(Name name, boolean ifNotExists, TableSyntax table) implements Change {}

  /** CREATE TABLE ... LIKE. */
  record CreateTableLike(Name name, boolean ifNotExists, Name source) implements Change {}

  /**
   * CREATE TABLE ... AS.
   *
   * @param columnNames none if the query's are used
   * @param table has no columns
   * @param query at the line and column where it was written
   */
  record CreateTableAs(
      Name name, boolean ifNotExists, List<String> columnNames, TableSyntax table, String query)
      implements Change {}

  /** CREATE VIEW. */
  record CreateView(
      Name name, boolean orReplace, boolean ifNotExists, ViewSyntax view, String comment)
      implements ViewChange {}

  /** ALTER VIEW ... AS. */
  record AlterView(Name name, ViewSyntax view) implements ViewChange {}

  /** ALTER VIEW ... MODIFY COMMENT. */
  record CommentView(Name name, String comment) implements ViewChange {}

  /** DROP VIEW. */
  record DropView(Name name, boolean ifExists) implements ViewChange {}

  /** DROP TABLE. */
  record DropTable(Name name, boolean ifExists, boolean force) implements Change {}

  /** ALTER TABLE with clauses that take effect together, and CREATE INDEX and DROP INDEX. */
  record AlterTable(Name table, List<Alteration> alterations) implements TableChange {}

  /** ALTER TABLE ... RENAME. */
  record RenameTable(Name table, String newName) implements TableChange {}

  /** ALTER TABLE ... REPLACE WITH TABLE. */
  record ReplaceTable(Name table, String replacement, boolean swap, boolean force)
      implements TableChange {}

  /** ALTER TABLE ... ADD PARTITION or ADD PARTITIONS. */
  record AddPartitions(Name table, boolean ifNotExists, PartitionSyntax partitions)
      implements TableChange {}

  /** ALTER TABLE ... DROP PARTITION, once or more. */
  record DropPartitions(Name table, List<Target> targets) implements TableChange {
    /** One of the clauses. */
    public record Target(String partition, boolean ifExists, boolean force) {}
  }

  /** ALTER TABLE ... MODIFY PARTITION, of the named partitions or, if there are none, of all. */
  record ModifyPartitions(Name table, List<String> partitions, Map<String, String> properties)
      implements TableChange {}

  /** ALTER TABLE ... RENAME PARTITION. */
  record RenamePartition(Name table, String partition, String newName) implements TableChange {}

  /** TRUNCATE TABLE, of the named partitions or, if there are none, of all. */
  record Truncate(Name table, List<String> partitions) implements TableChange {}

  /** RECOVER DATABASE. */
  record RecoverDatabase(CatalogCommand.Wanted wanted) implements Change {}

  /** RECOVER TABLE. */
  record RecoverTable(@Nullable String database, CatalogCommand.Wanted wanted) implements Change {}

  /** RECOVER PARTITION. */
  record RecoverPartition(Name table, CatalogCommand.Wanted wanted) implements TableChange {}

  /**
   * A statement about a backup, which is named as a table is.
   *
   * @param tables none for all
   */
  record Backup(
      Verb verb,
      Name snapshot,
      String location,
      List<String> tables,
      Map<String, String> properties)
      implements Change {
    /** What is done with it. */
    public enum Verb {
      BACKUP,
      CHECK,
      RESTORE
    }
  }

  /** DROP CATALOG RECYCLE BIN. */
  record Erase(RecycleBin.Kind kind, long id) implements Change {}

  /** CREATE MATERIALIZED VIEW, whose query is at the line and column where it was written. */
  record CreateMaterializedView(String name, boolean ifNotExists, String query) implements Change {}

  /** ALTER TABLE ... ADD ROLLUP. */
  record AddRollup(Name table, String name, List<String> columns) implements Change {}

  /** SHOW CREATE MATERIALIZED VIEW. */
  record ShowCreateMaterializedView(Name table, String name) implements Inquiry {}

  /** SHOW ALTER TABLE MATERIALIZED VIEW, of one table or else of all. */
  record ShowMaterializedViews(@Nullable String database, @Nullable String table)
      implements Inquiry {}

  /** BUILD INDEX, in the named partitions or, if there are none, in all. */
  record BuildIndex(Name table, String index, List<String> partitions) implements Change {}

  /** ADMIN COMPACT TABLE, of the named partitions or, if there are none, of all. */
  record Compact(Name table, List<String> partitions) implements Change {}

  /** ANALYZE TABLE, of the named columns or, if there are none, of all. */
  record AnalyzeTable(Name table, List<String> columns) implements StatisticsChange {}

  /** ANALYZE DATABASE. */
  record AnalyzeDatabase(String name) implements StatisticsChange {}

  /** DROP STATS. */
  record DropStatistics(Name table) implements StatisticsChange {}

  /** SHOW TABLE STATS. */
  record ShowTableStatistics(Name table) implements Inquiry {}

  /** SHOW COLUMN STATS, of the named columns or, if there are none, of all. */
  record ShowColumnStatistics(Name table, List<String> columns) implements Inquiry {}

  /** CREATE CATALOG. */
  record CreateCatalog(
      String name, boolean ifNotExists, Map<String, String> properties, String comment)
      implements CatalogChange {}

  /** ALTER CATALOG ... SET PROPERTIES. */
  record AlterCatalog(String name, Map<String, String> properties) implements CatalogChange {}

  /** DROP CATALOG. */
  record DropCatalog(String name, boolean ifExists) implements CatalogChange {}

  /** REFRESH CATALOG. */
  record RefreshCatalog(String name) implements CatalogChange {}

  /** SWITCH. */
  record Switch(String catalog) implements CatalogChange {}

  /** SHOW CATALOGS. */
  record ShowCatalogs(@Nullable String pattern) implements Inquiry {}

  /** SHOW CATALOG, and SHOW CREATE CATALOG. */
  record ShowCatalog(String name, boolean asStatement) implements Inquiry {}

  /** A statement that creates or steers a routine load job. */
  record Routine(RoutineStatement statement) implements Change {}

  /** SHOW ROUTINE LOAD, of one job or else of the current database's; ALL adds stopped ones. */
  record ShowJobs(@Nullable Name job, @Nullable String pattern, boolean all) implements Inquiry {}

  /** A statement that changes users, roles or privileges. */
  record AccountChange(AccountStatement statement) implements Change {}

  /** SHOW GRANTS, of all accounts, of one, or else of the session's user. */
  record ShowGrants(Accounts.@Nullable Name of, boolean all) implements Inquiry {}

  /** SHOW ROLES. */
  record ShowRoles() implements Inquiry {}

  /** The beginning or the end of a session's transaction. */
  enum TransactionStep implements Change {
    BEGIN,
    COMMIT,
    ROLLBACK
  }

  /** USE. */
  record Use(String database) implements Change {}

  /** SET, with each name and its value in the order written. */
  record SetVariables(List<Map.Entry<String, String>> assignments) implements Change {}

  /** SET GLOBAL, SET ADB_CONFIG and ADMIN SET FRONTEND CONFIG. */
  record SetConfig(Map<String, String> values) implements ClusterChange {}

  /** ALTER SYSTEM DECOMMISSION BACKEND. */
  record Decommission(List<String> nodes) implements ClusterChange {}

  /** CANCEL DECOMMISSION BACKEND. */
  record CancelDecommission(List<String> nodes) implements ClusterChange {}

  /** ALTER SYSTEM DROP; FORCE allows the loss of rows that no other node has. */
  record DropNodes(Node.Role role, List<String> nodes, boolean force) implements ClusterChange {}

  /** KILL, of one query or else of the statements that a session runs. */
  record Kill(@Nullable String queryId, long session) implements Statement, Leaderless {}

  /** SHOW PROCESSLIST. */
  record ShowProcesses() implements LocalInquiry {}

  /** SHOW FRONTENDS and SHOW BACKENDS. */
  record ShowNodes(Node.Role role) implements LocalInquiry {}

  /** SHOW FRONTEND CONFIG and SHOW ADB_CONFIG. */
  record ShowConfig(@Nullable String pattern) implements LocalInquiry {}

  /** SHOW ADB_CONFIG KEY = name. */
  record ShowSetting(String name) implements LocalInquiry {}

  /** An inquiry that works in its catalog, with a condition on its columns. */
  record Filtered(Inquiry inquiry, String condition) implements Inquiry {}

  /** SHOW DATABASES. */
  record ShowDatabases(@Nullable String pattern) implements Browsing {}

  /** SHOW TABLES and SHOW VIEWS; FULL adds their types. */
  record ShowTables(
      @Nullable String database, @Nullable String pattern, boolean full, boolean onlyViews)
      implements Browsing {}

  /** SHOW CREATE TABLE, which also takes a view, and SHOW CREATE VIEW. */
  record ShowCreateTable(Name table, boolean view) implements Inquiry {}

  /** SHOW PARTITIONS. */
  record ShowPartitions(Name table) implements Inquiry {}

  /**
   * SHOW TABLETS and SHOW REPLICA STATUS, of the named partitions or, if there are none, of all.
   */
  record ShowTablets(Name table, List<String> partitions) implements Inquiry {}

  /** SHOW REPLICA DISTRIBUTION, of the named partitions or, if there are none, of all. */
  record ShowDistribution(Name table, List<String> partitions) implements Inquiry {}

  /** DESCRIBE and SHOW COLUMNS; ALL adds the hidden columns, and those of materialized views. */
  record Describe(Name table, boolean all) implements Browsing {}

  /** SHOW INDEX. */
  record ShowIndexes(Name table) implements Inquiry {}

  /** SHOW DATA, of a table or else of the current database. */
  record ShowData(@Nullable Name table) implements Inquiry {}

  /** SHOW DYNAMIC PARTITION TABLES. */
  record ShowDynamicTables(@Nullable String database) implements Inquiry {}

  /** SHOW TRANSACTION. */
  record ShowTransactions(@Nullable String database) implements Inquiry {}

  /** SHOW CATALOG RECYCLE BIN, of what has a name or fits a pattern, or else of everything. */
  record ShowRecycleBin(@Nullable String name, @Nullable String pattern) implements Inquiry {}

  /** SHOW VARIABLES. */
  record ShowVariables(boolean global, @Nullable String pattern) implements Inquiry {}

  /** SHOW WARNINGS. */
  record ShowWarnings() implements Inquiry {}

  /** HELP; the topic may be empty. */
  record Help(String topic) implements LocalInquiry {}
}
