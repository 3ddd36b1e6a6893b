package dev.stele.server.raft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.NotDeliveredException;
import dev.stele.engine.cluster.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;

/** Real logs in one JVM, on a network that loses what a test tells it to. */
final class TestGroup implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  static final Executor THREADS =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());

  enum Fate {
    DELIVERED,
    REFUSED,
    REQUEST_LOST,
    REPLY_LOST
  }

  interface Faults {
    Fate of(long from, long to, String method);
  }

  volatile Faults faults = (_, _, _) -> Fate.DELIVERED;
  volatile Predicate<AppendEntriesRequestProto> withheld = _ -> false;

  private final Path root;
  private final Map<Long, Member> running = new ConcurrentHashMap<>();
  private final ScheduledExecutorService upkeep = Executors.newSingleThreadScheduledExecutor();
  private volatile Members wanted = new Members(Set.of(1L), Set.of());

  final class Member implements Transport {
    final long id;
    final Words machine = new Words();
    final RatisLog log;
    private final Map<String, Handler> handlers = new ConcurrentHashMap<>();
    private volatile boolean started;

    private Member(long id, boolean founder, Duration patience) {
      this.id = id;
      RaftTimeouts timeouts =
          new RaftTimeouts(Duration.ofMillis(250), Duration.ofMillis(500), patience);
      log = new RatisLog(folder(id), id, founder, this, timeouts);
      running.put(id, this);
    }

    /** Returns the word's place, from 1. */
    int write(String word, int padding) {
      return Integer.parseInt(new String(log.append(Words.entry(word, padding)), UTF_8));
    }

    List<String> read() {
      log.sync();
      return machine.words;
    }

    @Override
    public CompletableFuture<byte[]> call(
        long to, String method, byte[] request, Duration timeout) {
      Member callee = running.get(to);
      Handler handler = callee == null ? null : callee.handlers.get(method);
      Fate fate =
          handler == null || isWithheld(method, request) ? Fate.REFUSED : faults.of(id, to, method);
      if (fate == Fate.REFUSED) {
        return CompletableFuture.failedFuture(new NotDeliveredException("refused", null));
      }
      return CompletableFuture.supplyAsync(
          () -> {
            byte[] reply = fate == Fate.REQUEST_LOST ? null : handler.handle(id, request);
            if (fate != Fate.DELIVERED) {
              throw new SteleException(ErrorCode.UNAVAILABLE, "lost");
            }
            return reply;
          },
          THREADS);
    }

    @Override
    public void serve(String method, Handler handler) {
      handlers.put(method, handler);
    }

    private Member start() {
      log.start(machine);
      started = true;
      return this;
    }
  }

  /** Starts a group whose voters have the ids from 1. */
  TestGroup(Path root, int voters) {
    this.root = root;
    new Member(1, true, PATIENCE).start();
    var _ = upkeep.scheduleWithFixedDelay(this::approach, 0, 20, TimeUnit.MILLISECONDS);
    for (long id = 2; id <= voters; id++) {
      addVoter(id);
    }
  }

  static void until(Callable<Boolean> condition) {
    await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10)).until(condition);
  }

  Path folder(long id) {
    try {
      return Files.createDirectories(root.resolve("node" + id));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Member member(long id) {
    return running.get(id);
  }

  /** The leader, as a member that has just heard from it knows it. */
  long leader(long asked) {
    while (true) {
      member(asked).log.sync();
      long leader = member(asked).log.leader().orElse(0);
      if (leader != 0) {
        return leader;
      }
    }
  }

  void addVoter(long id) {
    RatisLog log = join(id, true).log;
    log.volunteer();
    until(log::awaitVote);
  }

  /** Starts a new member, which does not yet say that it would take a vote. */
  Member join(long id, boolean voter) {
    Set<Long> voters = new HashSet<>(wanted.voters());
    Set<Long> listeners = new HashSet<>(wanted.listeners());
    (voter ? voters : listeners).add(id);
    want(voters, listeners);
    return start(id, PATIENCE);
  }

  void want(Set<Long> voters, Set<Long> listeners) {
    wanted = new Members(voters, listeners);
  }

  Member start(long id, Duration patience) {
    return new Member(id, false, patience).start();
  }

  void stop(long id) {
    running.remove(id).log.close();
  }

  void isolate(long id, Fate fate) {
    faults = (from, to, _) -> from == id || to == id ? fate : Fate.DELIVERED;
  }

  void heal() {
    faults = (_, _, _) -> Fate.DELIVERED;
  }

  void endUpkeep() {
    upkeep.close();
  }

  @Override
  public void close() {
    upkeep.shutdown();
    List.copyOf(running.keySet()).parallelStream().forEach(this::stop);
  }

  private boolean isWithheld(String method, byte[] request) {
    try {
      return method.equals("raft.append")
          && withheld.test(AppendEntriesRequestProto.parseFrom(request));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void approach() {
    running.values().stream()
        .filter(member -> member.started)
        .forEach(member -> member.log.approach(wanted));
  }
}
