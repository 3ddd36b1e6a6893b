package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.NotDeliveredException;
import dev.stele.engine.cluster.Transport;
import dev.stele.server.raft.Group.Leadership;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.jspecify.annotations.Nullable;

/**
 * Takes an entry from any member to the leader, so that it is applied at most once.
 *
 * <p>Each attempt is for one term, and every machine skips it if it enters the log in another.
 * Within that term the leader knows a repeat by its id. Once the writer has applied an entry of a
 * later term without meeting its own, the attempt is void and it makes the next. Ratis's cache of
 * replies would not do across terms, as no snapshot holds it.
 *
 * <pre>
 * request: origin:i64  term:i64  call:i64  entry
 * answer:  index:i64  the machine's reply         (big-endian)
 * </pre>
 */
final class Writes {
  private static final String WRITE = "raft.write";
  private static final int ID_BYTES = 3 * Long.BYTES;

  private final Group group;
  private final Progress progress;
  private final LogHealth health;
  private final Transport transport;
  private final RaftTimeouts timeouts;
  private final long origin = new SecureRandom().nextLong();
  private final AtomicLong calls = new AtomicLong();
  private final ExecutorService submitters =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().daemon().name("stele-submit-", 1).factory());

  /** Where the leader applied the entry, and with what reply; or else that it did not say. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Answer(long index, byte[] reply) {
    /** The entry was not put into the log. */
    static final Answer REFUSED = new Answer(-1, new byte[0]);

    static final Answer UNSURE = new Answer(-2, new byte[0]);

    static Answer read(byte[] bytes) {
      return new Answer(
          ByteBuffer.wrap(bytes).getLong(), Arrays.copyOfRange(bytes, Long.BYTES, bytes.length));
    }

    byte[] write() {
      return ByteBuffer.allocate(Long.BYTES + reply.length).putLong(index).put(reply).array();
    }
  }

  Writes(
      Group group,
      Progress progress,
      LogHealth health,
      Transport transport,
      RaftTimeouts timeouts) {
    this.group = group;
    this.progress = progress;
    this.health = health;
    this.transport = transport;
    this.timeouts = timeouts;
    var _ = health.stopped().thenRun(submitters::shutdown);
  }

  void serve() {
    transport.serve(WRITE, this::receive);
  }

  byte[] append(byte[] entry) {
    // A lone member waits only for its disk.
    Wait wait = new Wait(health, group.isAlone() ? Wait.FOR_EVER : timeouts.write(entry.length));
    long call = calls.incrementAndGet();
    health.check();
    do {
      Leadership known = group.leadership();
      if (known != null) {
        WriteId id = new WriteId(origin, known.term(), call);
        try {
          byte[] reply = attempt(id, entry, wait);
          if (reply != null) {
            return reply;
          }
        } finally {
          progress.forget(id);
        }
      }
      wait.pause();
    } while (!wait.isOver());
    throw wait.gaveUp();
  }

  /** The machine's reply, or null if the attempt has had no effect and never will. */
  private byte @Nullable [] attempt(WriteId id, byte[] entry, Wait wait) {
    long leaps = progress.leaps();
    CompletableFuture<byte[]> applied = progress.expect(id);
    boolean mayBeInLog = false;
    while (true) {
      Leadership known = group.leadership();
      if (known != null && known.term() == id.term()) {
        Answer answer = deliver(known, id, entry, applied, wait);
        if (answer.index() >= 0 && wait.succeeds(progress.reach(answer.index()), () -> true)) {
          return answer.reply();
        }
        mayBeInLog |= answer.index() != Answer.REFUSED.index();
      }
      boolean termIsOver = progress.term() > id.term();
      if (applied.isDone()) {
        return applied.join();
      }
      if (!mayBeInLog || (termIsOver && progress.leaps() == leaps)) {
        return null;
      }
      if (termIsOver || wait.isOver()) {
        throw outcomeUnknown();
      }
      wait.pause();
    }
  }

  private Answer deliver(
      Leadership known, WriteId id, byte[] entry, CompletableFuture<byte[]> applied, Wait wait) {
    CompletableFuture<Answer> answer =
        known.leader() == group.self()
            ? submit(id, UnsafeByteOperations.unsafeWrap(entry))
            : forward(known.leader(), id, entry);
    wait.succeeds(CompletableFuture.anyOf(answer, applied), () -> known.equals(group.leadership()));
    return answer.getNow(Answer.UNSURE);
  }

  private CompletableFuture<Answer> forward(long leader, WriteId id, byte[] entry) {
    ByteBuffer request = ByteBuffer.allocate(ID_BYTES + entry.length);
    request.putLong(id.origin()).putLong(id.term()).putLong(id.call()).put(entry);
    return transport
        .call(leader, WRITE, request.array(), timeouts.call(entry.length))
        .handle(
            (answer, failure) -> {
              if (failure == null) {
                return Answer.read(answer);
              }
              Throwable cause =
                  failure instanceof CompletionException ? failure.getCause() : failure;
              return cause instanceof NotDeliveredException ? Answer.REFUSED : Answer.UNSURE;
            });
  }

  private byte[] receive(long caller, byte[] request) {
    if (!group.members().contains(caller)) {
      return Answer.REFUSED.write();
    }
    ByteBuffer in = ByteBuffer.wrap(request);
    WriteId id = new WriteId(in.getLong(), in.getLong(), in.getLong());
    CompletableFuture<Answer> answer = submit(id, UnsafeByteOperations.unsafeWrap(in));
    new Wait(health, timeouts.call(request.length)).succeeds(answer, () -> true);
    return answer.getNow(Answer.UNSURE).write();
  }

  /** Ratis's "not the leader" is no refusal: it also says so of entries that are in its log. */
  private CompletableFuture<Answer> submit(WriteId id, ByteString entry) {
    if (health.hasStopped() || !group.termLed().equals(OptionalLong.of(id.term()))) {
      return CompletableFuture.completedFuture(Answer.REFUSED);
    }
    RaftClientRequest request =
        RaftClientRequest.newBuilder()
            .setClientId(id.client())
            .setCallId(id.call())
            .setServerId(group.server().getId())
            .setGroupId(Group.ID)
            .setType(RaftClientRequest.writeRequestType())
            .setMessage(Message.valueOf(entry))
            .build();
    try {
      return CompletableFuture.completedFuture(request)
          .thenComposeAsync(group::submit, submitters)
          .handle((reply, failure) -> failure == null ? answer(id, reply) : Answer.UNSURE);
    } catch (RejectedExecutionException _) {
      return CompletableFuture.completedFuture(Answer.REFUSED);
    }
  }

  private Answer answer(WriteId id, RaftClientReply reply) {
    return reply.isSuccess() && group.term() == id.term()
        ? new Answer(reply.getLogIndex(), reply.getMessage().getContent().toByteArray())
        : Answer.UNSURE;
  }

  private SteleException outcomeUnknown() {
    Throwable stopped = health.hasStopped() ? health.stopped().join() : null;
    return new SteleException(
        ErrorCode.OUTCOME_UNKNOWN,
        "The change may or may not have been committed, as %s. Retry a load under the same label."
            .formatted(
                stopped == null
                    ? "this node lost touch with the majority of the frontends"
                    : "the metadata log failed: " + stopped.getMessage()),
        stopped);
  }
}
