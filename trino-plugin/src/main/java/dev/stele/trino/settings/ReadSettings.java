package dev.stele.trino.settings;

import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;

/** The session properties of reads. Each changes speed only. */
public final class ReadSettings {
  private static final String DOMAINS = "domain_pushdown_enabled";
  private static final String DYNAMIC_FILTERS = "dynamic_filtering_enabled";
  private static final String WAIT = "dynamic_filtering_wait_millis";
  private static final String BUCKETS = "bucket_execution_enabled";
  private static final String STATISTICS = "statistics_enabled";

  public static final List<PropertyMetadata<?>> PROPERTIES =
      List.of(
          PropertyMetadata.booleanProperty(
              DOMAINS, "Let Stele compare columns with constants", true, false),
          PropertyMetadata.booleanProperty(
              DYNAMIC_FILTERS, "Let Stele skip tablets and rows by dynamic filters", true, false),
          PropertyMetadata.integerProperty(
              WAIT,
              "How long a scan waits for its dynamic filters",
              1_000,
              ReadSettings::checkWait,
              false),
          PropertyMetadata.booleanProperty(
              BUCKETS, "Join and group by a table's buckets, with no shuffle", true, false),
          PropertyMetadata.booleanProperty(
              STATISTICS, "Give Stele's statistics to the optimizer", true, false));

  private ReadSettings() {}

  public static boolean pushesDomains(ConnectorSession session) {
    return session.getProperty(DOMAINS, Boolean.class);
  }

  public static boolean usesDynamicFilters(ConnectorSession session) {
    return session.getProperty(DYNAMIC_FILTERS, Boolean.class);
  }

  public static int dynamicFilterWaitMillis(ConnectorSession session) {
    return session.getProperty(WAIT, Integer.class);
  }

  public static boolean usesBuckets(ConnectorSession session) {
    return session.getProperty(BUCKETS, Boolean.class);
  }

  public static boolean usesStatistics(ConnectorSession session) {
    return session.getProperty(STATISTICS, Boolean.class);
  }

  private static void checkWait(int millis) {
    if (millis < 0) {
      throw new TrinoException(
          StandardErrorCode.INVALID_SESSION_PROPERTY,
          WAIT + " must be 0 or more, but is " + millis);
    }
  }
}
