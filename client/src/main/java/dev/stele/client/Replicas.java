package dev.stele.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A client's connections to the locations of endpoints. Thread-safe. */
final class Replicas {
  private static final Duration SUSPICION = Duration.ofSeconds(30);

  private final Connector connector;
  private final Map<String, ServerConnection> connections = new ConcurrentHashMap<>();

  /** By {@link System#nanoTime}. */
  private final Map<String, Long> lastFailures = new ConcurrentHashMap<>();

  Replicas(Connector connector) {
    this.connector = connector;
  }

  /** Puts those that failed lately last, so that not every endpoint waits for a paused server. */
  List<String> inOrder(List<String> locations) {
    List<String> sound = new ArrayList<>();
    List<String> suspect = new ArrayList<>();
    for (String location : locations) {
      Long failed = lastFailures.get(location);
      (failed != null && System.nanoTime() - failed < SUSPICION.toNanos() ? suspect : sound)
          .add(location);
    }
    sound.addAll(suspect);
    return sound;
  }

  ServerConnection at(String location) {
    ServerConnection known = connections.get(location);
    if (known != null && !known.isRetired()) {
      return known;
    }
    ServerConnection made = connector.connect(SteleUrl.server(location), true);
    return connections.merge(
        location,
        made,
        (other, mine) -> {
          if (other.isRetired()) {
            return mine;
          }
          mine.retire();
          return other;
        });
  }

  void noteFailure(String location) {
    lastFailures.put(location, System.nanoTime());
  }
}
