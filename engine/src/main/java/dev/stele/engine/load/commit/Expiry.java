package dev.stele.engine.load.commit;

import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.OpenTransaction;
import dev.stele.engine.metadata.TransactionCommand;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Has the leader time transactions out and age the labels. It counts only time that it saw pass
 * while it led, and never compares one node's clock with another's. So a wrong clock ends nothing,
 * and a restart or a new leader only makes things last longer. Not thread-safe.
 */
public final class Expiry {
  public static final Duration INTERVAL = Duration.ofMillis(500);

  /** A longer gap between two runs means that the process was frozen, and does not count. */
  private static final long MAX_STEP_MILLIS = Duration.ofHours(2).toMillis();

  private static final long AGEING_MILLIS = Duration.ofMinutes(10).toMillis();

  private final Metadata metadata;
  private final Peers peers;
  private final InstantSource stopwatch;
  private long lastReading;

  /** The time that this node has seen pass. Those below are in its terms. */
  private long now;

  private Map<TransactionCommand.TimeOut, Long> firstSeen = new HashMap<>();
  private long labelAge = -1;
  private long labelAgeSeen;

  public Expiry(Metadata metadata, Peers peers, InstantSource stopwatch) {
    this.metadata = metadata;
    this.peers = peers;
    this.stopwatch = stopwatch;
    this.lastReading = stopwatch.millis();
  }

  public void run() {
    long step = stopwatch.millis() - lastReading;
    lastReading += step;
    if (step > 0 && step <= MAX_STEP_MILLIS && peers.isLeader()) {
      now += step;
    }
    timeOutTransactions();
    ageLabels();
  }

  private void timeOutTransactions() {
    Map<TransactionCommand.TimeOut, Long> earlier = firstSeen;
    Map<TransactionCommand.TimeOut, Long> timeouts = new HashMap<>();
    firstSeen = new HashMap<>();
    for (OpenTransaction open : metadata.snapshot().transactions().all()) {
      TransactionCommand.TimeOut end = new TransactionCommand.TimeOut(open.id(), open.renewals());
      firstSeen.put(end, earlier.getOrDefault(end, now));
      timeouts.put(end, TimeUnit.SECONDS.toMillis(open.terms().timeoutSeconds()));
    }
    timeouts.forEach(
        (end, timeout) -> {
          if (now - firstSeen.getOrDefault(end, now) >= timeout && peers.isLeader()) {
            metadata.submit(end);
          }
        });
  }

  private void ageLabels() {
    long age = metadata.labelAge().orElse(-1);
    if (age != labelAge || age < 0) {
      labelAge = age;
      labelAgeSeen = now;
    } else if (now - labelAgeSeen >= AGEING_MILLIS && peers.isLeader()) {
      labelAge += now - labelAgeSeen;
      labelAgeSeen = now;
      metadata.submit(new TransactionCommand.AgeLabels(labelAge));
    }
  }
}
