package dev.stele.engine.statement;

import static dev.stele.engine.metadata.Privilege.ALTER;
import static dev.stele.engine.metadata.Privilege.CREATE;
import static dev.stele.engine.metadata.Privilege.DROP;
import static dev.stele.engine.metadata.Privilege.LOAD;
import static dev.stele.engine.metadata.Privilege.SELECT;

import dev.stele.api.table.TableName;
import dev.stele.engine.access.Rights;
import dev.stele.engine.metadata.Accounts;
import dev.stele.engine.metadata.Grant;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.source.TableSources;
import dev.stele.engine.sql.parse.ddl.AccountStatement;
import dev.stele.engine.sql.parse.ddl.RoutineStatement;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.sql.parse.ddl.TableSyntax;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which privileges each definition and inquiry needs. The tables that a query in one reads are
 * checked as it is bound, and listings leave out what the user may not see.
 *
 * @param catalog the one that the statement is about
 */
record Requirements(Rights rights, SessionState session, String catalog) {
  void check(Statement statement) {
    switch (statement) {
      case Statement.Change change -> check(change);
      case Statement.Inquiry inquiry -> check(inquiry);
      case Statement.Kill _ -> {}
    }
  }

  /** The same tables, for a reader that finds them by name and binds no SQL. */
  static TableSources readable(TableSources tables, Rights rights) {
    return name -> {
      rights.require(SELECT, name);
      return tables.table(name);
    };
  }

  /** Under its new name, the rows could be read by grants that they were not under. */
  static void checkMove(Rights rights, TableName from, TableName to) {
    Stream.of(SELECT, ALTER, DROP).forEach(privilege -> rights.require(privilege, from));
    rights.require(CREATE, to);
  }

  private void check(Statement.Change change) {
    switch (change) {
      case Statement.CreateDatabase create -> onDatabase(CREATE, create.name());
      case Statement.DropDatabase drop -> onDatabase(DROP, drop.name());
      case Statement.CreateTable create -> create(create.name(), create.table());
      case Statement.CreateTableAs create -> create(create.name(), create.table());
      case Statement.CreateTableLike create -> {
        on(CREATE, create.name());
        rights.requireSight(name(create.source()));
      }
      case Statement.CreateView create -> {
        on(CREATE, create.name());
        on(create.orReplace() ? ALTER : CREATE, create.name());
      }
      case Statement.DropView drop -> on(DROP, drop.name());
      case Statement.ViewChange alter -> on(ALTER, alter.name());
      case Statement.DropTable drop -> on(DROP, drop.name());
      case Statement.RenameTable(Statement.Name table, String newName) ->
          checkMove(rights, name(table), beside(table, newName));
      case Statement.ReplaceTable replace -> {
        TableName other = beside(replace.table(), replace.replacement());
        checkMove(rights, other, name(replace.table()));
        checkMove(rights, name(replace.table()), other);
      }
      case Statement.Truncate truncate -> on(LOAD, truncate.table());
      case Statement.RecoverDatabase _,
          Statement.RecoverTable _,
          Statement.RecoverPartition _,
          Statement.Erase _ ->
          rights.requireAdmin("use the recycle bin");
      case Statement.TableChange alter -> on(ALTER, alter.table());
      case Statement.AddRollup add -> on(ALTER, add.table());
      case Statement.BuildIndex build -> on(ALTER, build.table());
      case Statement.Compact compact -> on(ALTER, compact.table());
      case Statement.AnalyzeTable analyze -> on(SELECT, analyze.table());
      case Statement.AnalyzeDatabase analyze -> onDatabase(SELECT, analyze.name());
      case Statement.DropStatistics drop -> on(ALTER, drop.table());
      case Statement.Routine(RoutineStatement.Control control)
          when control.order() != RoutineStatement.Order.RESUME ->
          onJobs(control.job());
      case Statement.Routine _ -> rights.requireAdmin("have the server connect to Kafka");
      case Statement.Backup _ -> rights.requireAdmin("make, check or restore a backup");
      case Statement.Switch to -> rights.requireSight(to.catalog(), null, null);
      case Statement.CatalogChange _ -> rights.requireAdmin("change a catalog");
      case Statement.ClusterChange _ -> rights.requireAdmin("change the cluster");
      case Statement.AccountChange(AccountStatement.SetPassword set)
          when set.user() == null || rights.user().equals(set.user()) -> {}
      case Statement.AccountChange _ -> rights.requireAdmin("change users, roles or privileges");
      case Statement.Use use -> rights.requireSight(catalog, use.database(), null);
      // The table of a materialized view is known only once its query is bound.
      case Statement.CreateMaterializedView _,
          Statement.SetVariables _,
          Statement.TransactionStep _ -> {}
    }
  }

  private void check(Statement.Inquiry inquiry) {
    switch (inquiry) {
      case Statement.Filtered filtered -> check(filtered.inquiry());
      case Statement.ShowDatabases _ -> rights.requireSight(catalog, null, null);
      case Statement.ShowTables show -> seeDatabase(show.database());
      case Statement.ShowDynamicTables show -> seeDatabase(show.database());
      case Statement.ShowMaterializedViews show -> seeDatabase(show.database());
      case Statement.Describe show -> see(show.table());
      case Statement.ShowCreateTable show -> see(show.table());
      case Statement.ShowCreateMaterializedView show -> see(show.table());
      case Statement.ShowPartitions show -> see(show.table());
      case Statement.ShowTablets show -> see(show.table());
      case Statement.ShowDistribution show -> see(show.table());
      case Statement.ShowIndexes show -> see(show.table());
      case Statement.ShowTableStatistics show -> see(show.table());
      case Statement.ShowColumnStatistics show -> on(SELECT, show.table());
      case Statement.ShowData show -> {
        if (show.table() == null) {
          seeDatabase(null);
        } else {
          see(show.table());
        }
      }
      case Statement.ShowTransactions show ->
          onDatabase(LOAD, session.resolveDatabase(show.database()));
      case Statement.ShowJobs show -> onJobs(show.job());
      case Statement.ShowCatalog _ -> rights.requireAdmin("see a catalog's properties");
      case Statement.ShowRecycleBin _ -> rights.requireAdmin("use the recycle bin");
      case Statement.ShowGrants show
          when !show.all()
              && (show.of() == null
                  || new Accounts.Name(rights.user(), false).equals(show.of())) -> {}
      case Statement.ShowGrants _, Statement.ShowRoles _ ->
          rights.requireAdmin("see others' grants");
      case Statement.ShowCatalogs _,
          Statement.ShowVariables _,
          Statement.ShowWarnings _,
          Statement.LocalInquiry _ -> {}
    }
  }

  private void create(Statement.Name name, TableSyntax table) {
    on(CREATE, name);
    if (!catalog.equals(TableName.INTERNAL)
        && table.properties().keySet().stream()
            .anyMatch(key -> key.matches(".*(location|path|impl).*"))) {
      rights.requireAdmin("say where a table's files go");
    }
  }

  private void onJobs(Statement.@Nullable Name job) {
    onDatabase(LOAD, session.resolveDatabase(job == null ? null : job.database()));
  }

  private void on(Privilege privilege, Statement.Name table) {
    rights.require(privilege, name(table));
  }

  private void onDatabase(Privilege privilege, String database) {
    rights.require(new Grant(privilege, catalog, database, null));
  }

  private void see(Statement.Name table) {
    rights.requireSight(name(table));
  }

  private void seeDatabase(@Nullable String database) {
    rights.requireSight(catalog, session.resolveDatabase(database), null);
  }

  private TableName beside(Statement.Name table, String other) {
    return name(new Statement.Name(table.database(), other));
  }

  private TableName name(Statement.Name table) {
    return new TableName(catalog, session.resolveDatabase(table.database()), table.table());
  }
}
