package dev.stele.server.flight;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Values kept for clients under ids that cannot be guessed. A value expires when nobody has held it
 * for a while; when the table is full, the one nearest to that goes early. Thread-safe.
 */
final class Leases<V> {
  private static final int ID_BYTES = 16;

  private final InstantSource clock;
  private final Duration idleTime;
  private final int capacity;
  private final Consumer<V> release;
  private final SecureRandom random = new SecureRandom();
  private final Map<String, Lease> leases = new HashMap<>();

  /** Each value is given to {@code release} when it is let go. */
  Leases(InstantSource clock, Duration idleTime, int capacity, Consumer<V> release) {
    this.release = release;
    this.clock = clock;
    this.idleTime = idleTime;
    this.capacity = capacity;
  }

  String add(V value) {
    byte[] bytes = new byte[ID_BYTES];
    random.nextBytes(bytes);
    String id = HexFormat.of().formatHex(bytes);
    holdOrAdd(id, value).close();
    return id;
  }

  /** Holds the value that has this id, and lets the given one go; if none has, adds that one. */
  synchronized Hold holdOrAdd(String id, V value) {
    Hold existing = hold(id);
    if (existing != null) {
      release.accept(value);
      return existing;
    }
    remove(id);
    if (leases.size() >= capacity) {
      try {
        remove(nearestToExpiry());
      } catch (SteleException full) {
        release.accept(value);
        throw full;
      }
    }
    Lease lease = new Lease(value);
    leases.put(id, lease);
    lease.holds++;
    return new Hold(lease);
  }

  /** Keeps a value until the hold is closed, which renews it; null if it has expired. */
  synchronized @Nullable Hold hold(String id) {
    Lease lease = leases.get(id);
    if (lease == null || lease.hasExpired(clock.instant())) {
      return null;
    }
    lease.holds++;
    return new Hold(lease);
  }

  synchronized void remove(String id) {
    Lease lease = leases.remove(id);
    if (lease != null) {
      release.accept(lease.value);
    }
  }

  /** Lets go of the values that have expired. */
  synchronized void sweep() {
    Instant now = clock.instant();
    leases.entrySet().stream()
        .filter(entry -> entry.getValue().hasExpired(now))
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::remove);
  }

  private String nearestToExpiry() {
    return leases.entrySet().stream()
        .filter(entry -> entry.getValue().holds == 0)
        .min(Comparator.comparing(entry -> entry.getValue().expiry))
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "All " + capacity + " of the server's leases are held"))
        .getKey();
  }

  /** One use of a value. */
  final class Hold implements AutoCloseable {
    private final Lease lease;

    private Hold(Lease lease) {
      this.lease = lease;
    }

    V value() {
      return lease.value;
    }

    /** From now on the value expires this long after its last use. */
    void expireAfter(Duration idle) {
      synchronized (Leases.this) {
        lease.idle = idle;
      }
    }

    @Override
    public void close() {
      synchronized (Leases.this) {
        lease.holds--;
        lease.expiry = clock.instant().plus(lease.idle);
      }
    }
  }

  private final class Lease {
    final V value;
    Duration idle = idleTime;
    Instant expiry = clock.instant().plus(idleTime);
    int holds;

    Lease(V value) {
      this.value = value;
    }

    boolean hasExpired(Instant now) {
      return holds == 0 && now.isAfter(expiry);
    }
  }
}
