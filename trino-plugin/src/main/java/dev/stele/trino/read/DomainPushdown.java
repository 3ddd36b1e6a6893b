package dev.stele.trino.read;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.plan.Filter;
import dev.stele.trino.settings.ReadSettings;
import dev.stele.trino.table.SteleColumnHandle;
import dev.stele.trino.table.SteleTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A handle that enforces what it can of some domains.
 *
 * @param handle the one that was given, if nothing is new
 * @param remaining what Trino still has to enforce
 */
public record DomainPushdown(SteleTableHandle handle, TupleDomain<ColumnHandle> remaining) {
  public static DomainPushdown apply(
      ConnectorSession session, SteleTableHandle table, TupleDomain<ColumnHandle> wanted) {
    if (!ReadSettings.pushesDomains(session) || wanted.isNone() || table.constraint().isNone()) {
      return new DomainPushdown(table, wanted);
    }
    Map<ColumnHandle, Domain> known = table.constraint().getDomains().orElseThrow();
    Map<ColumnHandle, Domain> pushed = new LinkedHashMap<>();
    Map<ColumnHandle, Domain> remaining = new LinkedHashMap<>();
    List<Expression> predicates = new ArrayList<>();
    wanted
        .getDomains()
        .orElseThrow()
        .forEach(
            (column, domain) -> {
              Domain enforced = known.get(column);
              if (enforced != null && domain.contains(enforced)) {
                return;
              }
              Optional<Expression> predicate =
                  Domains.predicate((SteleColumnHandle) column, domain);
              predicate.ifPresent(predicates::add);
              (predicate.isPresent() ? pushed : remaining).put(column, domain);
            });
    SteleTableHandle filtered =
        predicates.isEmpty()
            ? table
            : new SteleTableHandle(
                table.name(),
                table.snapshot(),
                new Filter(table.plan(), Expressions.and(predicates)),
                table.constraint().intersect(TupleDomain.withColumnDomains(pushed)),
                table.bucketing());
    return new DomainPushdown(filtered, TupleDomain.withColumnDomains(remaining));
  }
}
