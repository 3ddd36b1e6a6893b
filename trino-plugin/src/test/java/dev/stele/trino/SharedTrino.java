package dev.stele.trino;

import dev.stele.client.SteleClient;
import dev.stele.testing.SharedServer;
import io.trino.Session;
import io.trino.testing.DistributedQueryRunner;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One Trino, with two nodes that run tasks, and one Stele, for all the tests in a JVM. Nobody
 * closes them, and each test class keeps to a schema of its own.
 */
public final class SharedTrino {
  /** A session with the Stele that Trino uses. */
  public static final SteleClient STELE =
      SteleClient.connect(SharedServer.SERVER.address(), "root", "");

  public static final DistributedQueryRunner TRINO =
      SteleQueryRunner.start(SharedServer.SERVER.address(), "default", 1, Map.of());

  private SharedTrino() {}

  /** Creates a database, and gives a Trino session that has it as its schema. */
  public static Session schema(String name) {
    STELE.execute("CREATE DATABASE IF NOT EXISTS " + name);
    return Session.builder(TRINO.getDefaultSession()).setSchema(name).build();
  }

  /** The same session with one of the connector's properties set. */
  public static Session with(Session session, String property, Object value) {
    return Session.builder(session)
        .setCatalogSessionProperty(SteleQueryRunner.CATALOG, property, value.toString())
        .build();
  }

  /** Each row of a Trino query as text, with a bar between its values. */
  public static List<String> rows(Session session, String sql) {
    return TRINO.execute(session, sql).getMaterializedRows().stream()
        .map(row -> row.getFields().stream().map(String::valueOf).collect(Collectors.joining("|")))
        .toList();
  }
}
