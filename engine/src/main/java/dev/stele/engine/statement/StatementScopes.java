package dev.stele.engine.statement;

import dev.stele.api.expression.Literal;
import dev.stele.engine.access.Principal;
import dev.stele.engine.access.Rights;
import dev.stele.engine.exec.QueryRunner;
import dev.stele.engine.exec.workload.QueryLabel;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.settings.MySqlVariables;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.settings.Settings;
import dev.stele.engine.source.external.OpenCatalogs;
import dev.stele.engine.source.external.StatementTables;
import dev.stele.engine.sql.analyze.SessionFacts;
import dev.stele.engine.statement.catalog.SystemTables;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.function.Function;

/**
 * Makes the scope of each statement. Thread-safe.
 *
 * @param access gives the rights of now, whichever snapshot a statement reads
 */
record StatementScopes(
    Function<Principal, Rights> access,
    SegmentStore store,
    OpenCatalogs catalogs,
    SystemTables system,
    PlanCache plans,
    QueryRunner queries,
    Clock clock,
    String version) {
  private static final String GLOBAL = "global.";

  /** Rows may be read in the scope only while the snapshot is leased. */
  StatementScope open(SessionState session, Snapshot snapshot) {
    QueryLabel label = session.label(snapshot);
    Settings settings = label.settings();
    ZonedDateTime now = clock.instant().atZone(settings.zoneOr(clock.getZone()));
    SessionFacts facts =
        new SessionFacts(
            session.catalog(),
            session.database().orElse(null),
            session.user(),
            now,
            versionFor(session),
            name ->
                name.startsWith(GLOBAL)
                    ? variable(
                        name.substring(GLOBAL.length()), snapshot.cluster().settings(), session)
                    : variable(name, settings, session));
    return new StatementScope(
        snapshot,
        new StatementTables(store.at(snapshot), catalogs, snapshot),
        label,
        facts,
        rightsOf(session),
        queries,
        this);
  }

  Rights rightsOf(SessionState session) {
    return access.apply(session.principal());
  }

  private Literal variable(String name, Settings settings, SessionState session) {
    return switch (name) {
      case "version" -> Literal.of(versionFor(session));
      case "pseudo_thread_id" -> Literal.of(session.id());
      case MySqlVariables.AUTOCOMMIT -> Literal.of(session.autoCommits() ? 1 : 0);
      case MySqlVariables.READ_ONLY -> Literal.of(session.transaction().isReadOnly() ? 1 : 0);
      case Settings.TIME_ZONE -> Literal.of(settings.zoneOr(clock.getZone()).getId());
      case "system_time_zone" -> Literal.of(clock.getZone().getId());
      default -> MySqlVariables.find(name).orElseGet(() -> settings.literal(Setting.named(name)));
    };
  }

  private String versionFor(SessionState session) {
    return session.speaksMySql() ? MySqlVariables.version(version) : version;
  }
}
