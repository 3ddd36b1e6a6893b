package dev.stele.trino.table;

import dev.stele.client.SteleClient;
import dev.stele.trino.settings.SteleConfig;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A catalog's one session with Stele. It logs in at first use, so that Trino can start while Stele
 * is down. Thread-safe.
 */
public final class SteleConnection implements AutoCloseable {
  private final SteleConfig config;
  private volatile @Nullable SteleClient client;

  public SteleConnection(SteleConfig config) {
    this.config = config;
  }

  /** Uses the client, and turns its failures into Trino's. */
  public <T> T call(Function<SteleClient, T> work) {
    return SteleErrors.call(() -> work.apply(client()));
  }

  /** Uses the client, and turns its failures into Trino's. */
  public void run(Consumer<SteleClient> work) {
    SteleErrors.run(() -> work.accept(client()));
  }

  @Override
  public synchronized void close() {
    SteleClient open = client;
    if (open != null) {
      open.close();
    }
  }

  private SteleClient client() {
    SteleClient open = client;
    return open != null ? open : connect();
  }

  private synchronized SteleClient connect() {
    SteleClient open = client;
    if (open == null) {
      open = SteleClient.connect(config.url(), config.user(), config.password());
      client = open;
    }
    return open;
  }
}
