package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.text;
import static dev.stele.engine.statement.Listing.texts;

import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.expression.ExpressionCompiler;
import dev.stele.engine.function.FunctionRegistry;
import dev.stele.engine.ingest.JobControl;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.settings.MySqlVariables;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.settings.Settings;
import dev.stele.engine.sql.parse.ddl.Statement;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers SHOW, DESCRIBE and HELP from one snapshot. */
final class Inquiries {
  private final Snapshot snapshot;
  private final NodeListings nodes;
  private final ReplicaListings replicas;
  private final RoutineListing routines;
  private final NameListings names;
  private final RunningStatements running;
  private final SessionState session;
  private final Clock clock;

  Inquiries(
      Metadata metadata,
      Peers peers,
      NameListings names,
      RunningStatements running,
      JobControl jobs,
      SessionState session,
      Clock clock) {
    this.snapshot = names.scope().snapshot();
    this.nodes = new NodeListings(snapshot, peers, metadata.leader(), clock.getZone());
    this.replicas = new ReplicaListings(snapshot, peers);
    this.routines = new RoutineListing(names.scope(), session, jobs);
    this.names = names;
    this.running = running;
    this.session = session;
    this.clock = clock;
  }

  Listing answer(Statement.Inquiry inquiry) {
    return switch (inquiry) {
      case Statement.Browsing browsing -> names.answer(browsing);
      case Statement.Filtered(Statement.Inquiry whole, String condition) ->
          answer(whole).where(condition, names.scope());
      case Statement.ShowCatalogs show ->
          CatalogStatements.list(snapshot, names.scope().rights(), show, session.catalog());
      case Statement.ShowCatalog show -> CatalogStatements.describe(snapshot, show);
      case Statement.ShowCreateTable show ->
          show.view() || snapshot.findView(session.resolve(show.table())).isPresent()
              ? TableListings.definition(snapshot.view(session.resolve(show.table())))
              : TableListings.definition(
                  table(show.table()), clock.getZone(), session.speaksMySql());
      case Statement.ShowPartitions show -> TableListings.partitions(table(show.table()), clock);
      case Statement.ShowTablets show -> replicas.tablets(table(show.table()), show.partitions());
      case Statement.ShowDistribution show ->
          replicas.distribution(table(show.table()), show.partitions());
      case Statement.ShowNodes(Node.Role role) ->
          role == Node.Role.FRONTEND ? nodes.frontends() : nodes.backends();
      case Statement.ShowConfig show -> settings(true).config(like(show.pattern()));
      case Statement.ShowSetting(String name) -> {
        String known = Settings.has(name) ? name : Setting.named(name).toString();
        yield settings(true).config(known::equalsIgnoreCase);
      }
      case Statement.ShowTableStatistics show -> statistics(show.table()).table();
      case Statement.ShowColumnStatistics show -> statistics(show.table()).columns(show.columns());
      case Statement.ShowCreateMaterializedView show ->
          MaterializedViewListings.definition(table(show.table()).descriptor(), show.name());
      case Statement.ShowMaterializedViews show ->
          MaterializedViewListings.progress(
              tables(show.database()).stream()
                  .map(table -> table.descriptor().name())
                  .filter(name -> show.table() == null || name.table().equals(show.table()))
                  .map(names.scope().tables()::table));
      case Statement.ShowIndexes show -> TableListings.indexes(table(show.table()));
      case Statement.ShowData show ->
          replicas.data(show.table() == null ? tables(null) : List.of(table(show.table())));
      case Statement.ShowDynamicTables show -> DynamicTableListing.of(tables(show.database()));
      case Statement.ShowTransactions show ->
          TransactionListing.of(snapshot, session.resolveDatabase(show.database()));
      case Statement.ShowRecycleBin show ->
          RecycleListing.of(
              snapshot,
              name ->
                  show.name() == null ? matches(name, show.pattern()) : name.equals(show.name()),
              clock.getZone());
      case Statement.ShowJobs show -> routines.of(show);
      case Statement.ShowGrants show ->
          AccountStatements.grants(show, snapshot.accounts(), session.user());
      case Statement.ShowRoles _ -> AccountStatements.roles(snapshot.accounts());
      case Statement.ShowVariables show ->
          settings(show.global()).variables(like(show.pattern()), mySqlVariables());
      case Statement.ShowProcesses _ -> running.list(names.scope().rights());
      case Statement.ShowWarnings _ ->
          Listing.of(
              List.of(text("Level"), text("Message")),
              session.warnings().stream().map(warning -> texts("Warning", warning)));
      case Statement.Help help -> Listing.ofLines("Help", Help.lines(help.topic()).stream());
    };
  }

  private Map<String, String> mySqlVariables() {
    return Stream.concat(
            MySqlVariables.names().stream(), Stream.of(MySqlVariables.AUTOCOMMIT, "version"))
        .filter(_ -> session.speaksMySql())
        .collect(
            Collectors.toMap(
                name -> name, name -> names.scope().facts().variables().apply(name).text()));
  }

  private StatisticsListings statistics(Statement.Name table) {
    return new StatisticsListings(names.scope(), session.resolve(table));
  }

  private TableState table(Statement.Name name) {
    return snapshot.table(session.resolve(name));
  }

  private Collection<TableState> tables(@Nullable String database) {
    return snapshot.database(session.resolveDatabase(database)).tables().values().stream()
        .filter(table -> names.scope().rights().sees(table.descriptor().name()))
        .toList();
  }

  private SettingListing settings(boolean global) {
    Settings cluster = snapshot.cluster().settings();
    return global
        ? new SettingListing(cluster, Settings.DEFAULT, clock.getZone())
        : new SettingListing(session.settings(snapshot), cluster, clock.getZone());
  }

  private static Predicate<String> like(@Nullable String pattern) {
    return name -> matches(name, pattern == null ? null : pattern.toLowerCase(Locale.ROOT));
  }

  static boolean matches(String name, @Nullable String pattern) {
    return pattern == null
        || ExpressionCompiler.evaluateConstant(
                FunctionRegistry.call(
                    Operators.LIKE, List.of(Literal.of(name), Literal.of(pattern))))
            .equals(Literal.TRUE);
  }
}
