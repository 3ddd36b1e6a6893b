package dev.stele.engine.statement;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.engine.metadata.Grant;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.UserId;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.settings.Settings;
import dev.stele.engine.sql.analyze.AnalyzedQuery;
import dev.stele.engine.sql.analyze.Premises;
import dev.stele.engine.sql.analyze.SessionFacts;
import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.SyntaxTrees;
import dev.stele.engine.statement.catalog.SystemTable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The queries that a node has planned. Nothing tells it of changes: each use checks what a plan
 * relied on against the statement's own snapshot and session. Thread-safe.
 */
public final class PlanCache {
  /** How often {@link #sweep} should be called. */
  public static final Duration SWEEP_INTERVAL = Duration.ofSeconds(5);

  private static final long PLAN_BYTES = 56 << 20;
  private static final long TREE_BYTES = 8 << 20;
  private static final int BYTES_PER_CHARACTER = 16;

  private final SyntaxTrees trees = SyntaxTrees.upTo(TREE_BYTES);

  /** Weights leave out constants that the optimizer computes, so the collector may free plans. */
  private final Cache<Key, CachedPlan> plans =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(PLAN_BYTES)
          .weigher(PlanCache::bytes)
          .softValues()
          .build();

  private record Key(
      String sql,
      List<Literal> parameters,
      UserId user,
      String catalog,
      @Nullable String database,
      ZoneId zone,
      Settings settings) {
    static Key of(String sql, List<Literal> parameters, StatementScope scope) {
      SessionFacts session = scope.facts();
      return new Key(
          sql,
          List.copyOf(parameters),
          scope.rights().principal().id(),
          session.catalog(),
          session.database(),
          session.zone(),
          scope.settings());
    }
  }

  /** Frees what the latest snapshot has outdated, which only saves memory. */
  public void sweep(Snapshot latest) {
    plans
        .asMap()
        .forEach(
            (key, plan) -> {
              if (plan.query().premises().holdIn(latest)) {
                plan.dropUnlessAt(latest);
              } else {
                plans.asMap().remove(key, plan);
              }
            });
  }

  SyntaxTrees trees(Settings settings) {
    return settings.get(Setting.ENABLE_PLAN_CACHE) ? trees : SyntaxTrees.NONE;
  }

  /** The query that binding the text in this scope would give, if it is known. */
  @Nullable CachedPlan find(String sql, List<Literal> parameters, StatementScope scope) {
    // An INSERT may be megabytes long, and is never kept.
    CachedPlan plan =
        new Lexer(sql).next().beginsQuery()
            ? plans.getIfPresent(Key.of(sql, parameters, scope))
            : null;
    if (plan == null) {
      return null;
    }
    Premises premises = plan.query().premises();
    return premises.holdIn(scope.snapshot())
            && premises.holdIn(scope.facts())
            && premises
                .names()
                .allMatch(name -> scope.rights().has(Grant.on(Privilege.SELECT, name)))
        ? plan
        : null;
  }

  /** Keeps a query that was bound in this scope, unless it cannot or may not be kept. */
  CachedPlan add(String sql, List<Literal> parameters, StatementScope scope, AnalyzedQuery query) {
    CachedPlan plan = new CachedPlan(query);
    if (scope.settings().get(Setting.ENABLE_PLAN_CACHE) && !query.premises().external()) {
      plans.put(Key.of(sql, parameters, scope), plan);
    }
    return plan;
  }

  /** A row for each of the asking user's plans. */
  SystemTable<?> listing() {
    return SystemTable.of(
            "plan_cache",
            scan ->
                plans.asMap().entrySet().stream()
                    .filter(
                        row ->
                            row.getKey().user().equals(scan.browser().rights().principal().id())))
        .text("DB", row -> row.getKey().database())
        .text("SQL_TEXT", row -> row.getKey().sql())
        .text("PARAMETERS", row -> row.getKey().parameters())
        .number("USES", row -> row.getValue().uses())
        .number("OPTIMIZATIONS", row -> row.getValue().optimizations())
        .number("BYTES", row -> bytes(row.getKey(), row.getValue()));
  }

  private static int bytes(Key key, CachedPlan plan) {
    long characters = key.sql().length();
    for (ViewDescriptor view : plan.query().premises().views()) {
      characters += view.sql().length();
    }
    for (Literal parameter : key.parameters()) {
      characters += Long.BYTES + (parameter.value() instanceof String text ? text.length() : 0);
    }
    return (int) Math.min(Integer.MAX_VALUE, plan.bytes() + BYTES_PER_CHARACTER * characters);
  }
}
