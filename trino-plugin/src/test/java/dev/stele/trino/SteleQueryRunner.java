package dev.stele.trino;

import com.google.inject.Binder;
import com.google.inject.multibindings.OptionalBinder;
import io.trino.Session;
import io.trino.execution.FailureInjector;
import io.trino.execution.TestingFailureInjectionConfig;
import io.trino.execution.TestingFailureInjector;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.TestingSession;
import java.util.Map;

/** Starts Trino in this JVM, with the catalogs {@code stele} and {@code tpch}. */
public final class SteleQueryRunner {
  public static final String CATALOG = "stele";

  private SteleQueryRunner() {}

  /** With no workers, the coordinator runs the tasks. The caller creates the schema. */
  public static DistributedQueryRunner start(
      String url, String schema, int workers, Map<String, String> trinoProperties) {
    try {
      Session session =
          TestingSession.testSessionBuilder().setCatalog(CATALOG).setSchema(schema).build();
      DistributedQueryRunner runner =
          DistributedQueryRunner.builder(session)
              .setWorkerCount(workers)
              .setAdditionalModule(SteleQueryRunner::allowFailureInjection)
              .setExtraProperties(trinoProperties)
              .build();
      runner.installPlugin(new TpchPlugin());
      runner.createCatalog("tpch", "tpch");
      runner.installPlugin(new StelePlugin());
      runner.createCatalog(CATALOG, "stele", Map.of("stele.url", url));
      return runner;
    } catch (Exception e) {
      throw new IllegalStateException("Trino did not start", e);
    }
  }

  private static void allowFailureInjection(Binder binder) {
    OptionalBinder.newOptionalBinder(binder, FailureInjector.class)
        .setBinding()
        .toInstance(new TestingFailureInjector(new TestingFailureInjectionConfig()));
  }
}
