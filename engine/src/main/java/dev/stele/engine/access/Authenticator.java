package dev.stele.engine.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Account;
import dev.stele.engine.metadata.Metadata;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Checks passwords, and slows down whoever keeps guessing. Thread-safe. */
public final class Authenticator {
  private static final int FREE_FAILURES = 5;
  private static final int MOST_DOUBLINGS = 6;
  private static final int REMEMBERED = 100_000;

  /** Stands in for the hash of a user who does not exist, so that refusing one takes as long. */
  private static final String NOBODY = HashedPassword.unmatchable();

  private final Metadata metadata;
  private final AuditLog audit;
  private final InstantSource stopwatch;

  /** Root's password is never stored, so it needs no slow hash. Wrong guesses at it do get one. */
  private final String rootSalt = HashedPassword.unmatchable();

  private final byte[] rootFingerprint;

  /** Keeps a flood of guesses to one core, so that heartbeats go on. */
  private final Semaphore hashing = new Semaphore(1, true);

  /** Passwords that have matched, so that each HTTP request does not pay for the slow hash. */
  private final Cache<String, Boolean> accepted = newCache();

  private final Cache<Guesser, Failures> failures = newCache();

  /** How many passwords of each are waiting to be hashed. */
  private final Map<Guesser, Integer> pending = new ConcurrentHashMap<>();

  /**
   * An address has one place in the queue for {@link #hashing}, so it cannot hold up the others.
   */
  private final LoadingCache<String, Lock> turns =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .weakValues()
          .build(_ -> new ReentrantLock(true));

  /** Others go on logging in as the user, from other addresses. */
  private record Guesser(String user, String origin) {}

  /** A client that repeats one wrong password is not guessing, and must not lock others out. */
  private record Failures(int count, Instant last, String lastFingerprint) {
    Instant nextTry() {
      return count < FREE_FAILURES
          ? Instant.MIN
          : last.plusSeconds(1L << Math.min(count - FREE_FAILURES, MOST_DOUBLINGS));
    }
  }

  public Authenticator(
      Metadata metadata, String rootPassword, AuditLog audit, InstantSource stopwatch) {
    this.metadata = metadata;
    this.audit = audit;
    this.stopwatch = stopwatch;
    this.rootFingerprint =
        HashedPassword.fingerprint(rootSalt, rootPassword).getBytes(StandardCharsets.UTF_8);
  }

  /** Fails with AUTHENTICATION_FAILED, without saying whether the user or the password is wrong. */
  public Principal authenticate(String user, String password, String origin) {
    Guesser guesser = new Guesser(AuditLog.shortened(user), origin);
    refuseIfThrottled(guesser);
    Account account = null;
    String hashed = rootSalt;
    if (!user.equals(Principal.ROOT)) {
      metadata.sync();
      account = metadata.snapshot().accounts().users().get(user);
      hashed = account == null ? NOBODY : Objects.requireNonNull(account.password());
    }
    String fingerprint = HashedPassword.fingerprint(hashed, password);
    // A right guess in a burst must wait until the wrong ones before it have been counted.
    if (pending.containsKey(guesser) || !isKnown(fingerprint)) {
      verifyInTurn(guesser, hashed, password, fingerprint);
    } else {
      refuseIfThrottled(guesser);
    }
    return new Principal(user, account == null ? 0 : account.id(), origin);
  }

  private boolean isKnown(String fingerprint) {
    return MessageDigest.isEqual(rootFingerprint, fingerprint.getBytes(StandardCharsets.UTF_8))
        || accepted.getIfPresent(fingerprint) != null;
  }

  private void verifyInTurn(Guesser guesser, String hashed, String password, String fingerprint) {
    pending.merge(guesser, 1, Integer::sum);
    Lock turn = turns.get(guesser.origin());
    turn.lock();
    try {
      verify(guesser, hashed, password, fingerprint);
    } finally {
      turn.unlock();
      pending.computeIfPresent(guesser, (_, count) -> count == 1 ? null : count - 1);
    }
  }

  private void verify(Guesser guesser, String hashed, String password, String fingerprint) {
    hashing.acquireUninterruptibly();
    try {
      // Guesses that were sent together are not all tried.
      refuseIfThrottled(guesser);
      Failures before = failures.getIfPresent(guesser);
      if (before == null || !before.lastFingerprint().equals(fingerprint)) {
        if (isKnown(fingerprint) || HashedPassword.matches(hashed, password)) {
          accepted.put(fingerprint, true);
          return;
        }
        int count = before == null ? 1 : before.count() + 1;
        failures.put(guesser, new Failures(count, stopwatch.instant(), fingerprint));
      }
    } finally {
      hashing.release();
    }
    audit.record(AuditLog.Event.LOGIN_FAILED, guesser.user(), guesser.origin(), "");
    throw refusal(guesser, "the user name or the password is wrong");
  }

  private void refuseIfThrottled(Guesser guesser) {
    Failures known = failures.getIfPresent(guesser);
    if (known != null && stopwatch.instant().isBefore(known.nextTry())) {
      long seconds = Duration.between(stopwatch.instant(), known.nextTry()).toSeconds() + 1;
      throw refusal(guesser, "too many logins have failed. Try again in " + seconds + " s");
    }
  }

  private static SteleException refusal(Guesser guesser, String reason) {
    return new SteleException(
        ErrorCode.AUTHENTICATION_FAILED,
        "Access denied for user '" + guesser.user() + "': " + reason);
  }

  private static <K, V> Cache<K, V> newCache() {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumSize(REMEMBERED)
        .expireAfterWrite(Duration.ofMinutes(15))
        .build();
  }
}
