package dev.stele.engine.statement.definition;

import dev.stele.api.table.Placement;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.Cluster;
import dev.stele.engine.metadata.ViewDefinition;
import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.Token;
import dev.stele.engine.sql.parse.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;

/** Turns the definitions in a backup into those that a restore creates. */
public final class Restored {
  private Restored() {}

  /** Of the properties, only a count of replicas is read. */
  public static CatalogCommand.CreateTable table(
      TableDescriptor stored, TableName name, Map<String, String> properties, Occasion occasion) {
    Map<String, String> own = new HashMap<>(stored.properties());
    if (DynamicRule.isEnabled(stored)) {
      // By now the rule may drop the very partitions that are being restored.
      own.put(DynamicRule.ENABLE, "false");
      occasion.warn(
          "The dynamic partitions of %s are off until you set '%s'"
              .formatted(stored.name().table(), DynamicRule.ENABLE));
    }
    OptionalInt replicas = ReplicaProperties.count(properties, ReplicaProperties.OWN);
    if (replicas.isPresent()) {
      own.remove(ReplicaProperties.DYNAMIC_NUM);
      own.computeIfPresent(
          Cluster.MIN_LOAD_REPLICAS,
          (_, least) -> Integer.toString(Math.min(Integer.parseInt(least), replicas.getAsInt())));
    }
    UnaryOperator<Placement> placed = its -> its.withReplicas(replicas.orElse(its.replicas()));
    TableDescriptor table =
        stored.toBuilder()
            .name(name)
            .properties(own)
            .placement(placed.apply(stored.placement()))
            .partitions(
                stored.partitions().stream()
                    .map(each -> each.withPlacement(placed.apply(each.placement())))
                    .toList())
            .build();
    return new CatalogCommand.CreateTable(
        table.withPartitions(List.of()), PartitionDefinitions.like(table, name.table()), false);
  }

  /** The view in another database, whose tables it reads in place of those of its own. */
  public static ViewDescriptor view(ViewDescriptor stored, String database) {
    TableName name = TableName.internal(database, stored.name().table());
    if (!stored.inOwnSql() || name.equals(stored.name())) {
      return stored.withName(name);
    }
    ViewDefinition definition = ViewDefinition.of(stored);
    Tokens tokens = new Tokens(stored.sql());
    StringBuilder text = new StringBuilder(stored.sql());
    for (ViewDefinition.Source source : definition.sources().reversed()) {
      if (!tokens.get(source.token() + 1).is(".")) {
        continue;
      }
      boolean whole = source.missingParts() == 0;
      String catalog = whole ? tokens.get(source.token()).text() : definition.catalog();
      Token qualifier = tokens.get(source.token() + (whole ? 2 : 0));
      if (catalog.equalsIgnoreCase(TableName.INTERNAL)
          && qualifier.text().equals(stored.name().database())) {
        text.replace(qualifier.start(), qualifier.end(), Lexer.quoteName(database));
      }
    }
    return definition.describe(name, text.toString());
  }
}
