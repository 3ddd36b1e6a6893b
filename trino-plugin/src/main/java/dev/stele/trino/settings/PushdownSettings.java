package dev.stele.trino.settings;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;
import java.util.stream.Stream;

/** The session properties of pushdown. Each is on by default, and changes speed only. */
public enum PushdownSettings {
  EXPRESSIONS("expression_pushdown_enabled", "Let Stele filter by expressions"),
  PROJECTIONS("projection_pushdown_enabled", "Let Stele compute columns"),
  LIMITS("limit_pushdown_enabled", "Let Stele apply LIMIT"),
  TOP_N("topn_pushdown_enabled", "Let Stele apply ORDER BY with LIMIT"),
  AGGREGATIONS("aggregation_pushdown_enabled", "Let Stele group and aggregate"),
  JOINS("join_pushdown_enabled", "Let Stele join its own tables"),
  BY_COST("cost_based_pushdown_enabled", "Leave to Trino what it is expected to do faster");

  private final String property;
  private final String description;

  PushdownSettings(String property, String description) {
    this.property = property;
    this.description = description;
  }

  public static List<PropertyMetadata<?>> properties() {
    return Stream.of(values())
        .<PropertyMetadata<?>>map(
            each -> PropertyMetadata.booleanProperty(each.property, each.description, true, false))
        .toList();
  }

  public String property() {
    return property;
  }

  public boolean isOn(ConnectorSession session) {
    return session.getProperty(property, Boolean.class);
  }
}
