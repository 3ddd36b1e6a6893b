package dev.stele.trino.settings;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;
import java.util.UUID;

/** The session properties of writes. */
public final class WriteSettings {
  private static final String LABEL = "label";

  public static final List<PropertyMetadata<?>> PROPERTIES =
      List.of(
          PropertyMetadata.stringProperty(
              LABEL,
              "The label of the next write, which commits at most once in a schema",
              null,
              false));

  private WriteSettings() {}

  /** The session's label, or else one that names the query. */
  public static String label(ConnectorSession session) {
    String label = session.getProperty(LABEL, String.class);
    return label != null ? label : "trino_" + session.getQueryId() + "_" + UUID.randomUUID();
  }
}
