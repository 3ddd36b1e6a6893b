package dev.stele.server.flight;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.arrow.ArrowMessage;
import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.FlightProtocol;
import dev.stele.client.wire.Mailbox;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.WireErrors;
import dev.stele.engine.exec.ResumableScan;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.statement.Cancellation;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A client's call, with blocking reads and writes for the one thread that serves it. The listener's
 * methods run on a network thread.
 */
final class IncomingCall extends ServerCall.Listener<byte[]> {
  private static final Logger LOG = LoggerFactory.getLogger(IncomingCall.class);
  private static final int SEND_AHEAD_BYTES = 1 << 20;

  /** How long a client may leave a load unfed, or the end of an answer unread. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  private final ServerCall<byte[], List<ByteBuffer>> call;
  private final String authorization;
  private final Mailbox mailbox = new Mailbox();
  private final HeldMessages held;
  private boolean receiving;
  private boolean headersSent;
  private @Nullable Outflow outflow;
  private volatile boolean persistent;

  // Guarded by this.
  private boolean cancelled;
  private int unread;
  private boolean idle;
  private @Nullable Shortcut shortcut;
  private @Nullable Runnable stopWork;

  /** The work whose rows are being sent. It has a timeout of its own for a client that stalls. */
  private final class Outflow {
    Consumer<Runnable> whileStalled = Runnable::run;
    volatile @Nullable SteleException failure;

    void fail(SteleException cause) {
      failure = cause;
      mailbox.wake();
    }

    /** Waits while the client is behind, unless the work is stopped. */
    void awaitClient() {
      if (!call.isReady()) {
        whileStalled.accept(
            () -> mailbox.await(() -> failure != null || call.isReady(), Mailbox.FOREVER));
      }
      SteleException cause = failure;
      if (cause != null) {
        throw cause;
      }
    }
  }

  /** Answers a message on the network thread, or returns null to leave it to the call's own. */
  interface Shortcut {
    byte @Nullable [] answer(byte[] message);
  }

  IncomingCall(ServerCall<byte[], List<ByteBuffer>> call, Metadata headers, MemoryBudget memory) {
    this.call = call;
    this.held = new HeldMessages(memory);
    authorization = Objects.requireNonNullElse(headers.get(FlightProtocol.AUTHORIZATION), "");
    call.setOnReadyThreshold(SEND_AHEAD_BYTES);
  }

  /** The error that a client is told of. One that is no fault of the client's is logged too. */
  static SteleException report(Throwable failure) {
    SteleException known = SteleException.from(failure);
    if (known.code() == ErrorCode.INTERNAL_ERROR) {
      LOG.error("A Flight call failed", failure);
    }
    return known;
  }

  /** Runs the handler, and ends the call with its outcome. */
  void serve(Consumer<IncomingCall> handler) {
    try (held) {
      handler.accept(this);
    } catch (RuntimeException | Error e) {
      fail(report(e));
      return;
    }
    call.close(Status.OK, new Metadata());
  }

  void fail(SteleException failure) {
    call.close(WireErrors.status(failure), WireErrors.trailers(failure));
  }

  /** What follows this scheme in the authorization header; null if the header has another. */
  @Nullable String credentials(String scheme) {
    return authorization.regionMatches(true, 0, scheme, 0, scheme.length())
        ? authorization.substring(scheme.length())
        : null;
  }

  /** The next message; null once the client has ended its side well. Throws if it broke off. */
  byte @Nullable [] receive() {
    if (!receiving) {
      // Asked for only now, so that nothing is buffered for a client that has not logged in.
      receiving = true;
      call.request(1);
    }
    if (persistent && headersSent) {
      mailbox.await(call::isReady, PATIENCE);
    }
    synchronized (this) {
      idle = unread == 0;
    }
    held.dropTaken();
    byte[] message = mailbox.take(persistent ? Mailbox.FOREVER : PATIENCE);
    if (message != null) {
      held.take(message);
      synchronized (this) {
        unread--;
      }
      call.request(1);
    }
    return message;
  }

  byte[] receiveRequired() {
    byte[] message = receive();
    if (message == null) {
      throw new SteleException(ErrorCode.MALFORMED_INPUT, "The call ended before its request");
    }
    return message;
  }

  <T> T receiveRequired(Parser<T> parser) {
    try {
      return parser.parseFrom(receiveRequired());
    } catch (InvalidProtocolBufferException e) {
      throw Commands.malformed(e);
    }
  }

  void sendHeaders(Metadata headers) {
    headersSent = true;
    call.sendHeaders(headers);
  }

  void send(byte[] message) {
    send(List.of(ByteBuffer.wrap(message)));
  }

  /** Sends rows without first joining their buffers. */
  void send(@Nullable Reply reply, ArrowMessage rows) {
    send(FlightData.parts(reply, rows));
  }

  /** What ends an answer does not wait, so that the work has let go of everything by then. */
  private void send(List<ByteBuffer> message) {
    if (!headersSent) {
      sendHeaders(new Metadata());
    }
    if (outflow != null) {
      outflow.awaitClient();
    }
    call.sendMessage(message);
  }

  void send(MessageLite message) {
    send(message.toByteArray());
  }

  /**
   * From now on the call may idle between requests, and a message that waits to be read interrupts
   * the work, as a cancelled call does. The shortcut is tried first, but only while this thread is
   * waiting in {@link #receive}.
   */
  synchronized void makePersistent(Shortcut newShortcut) {
    shortcut = newShortcut;
    persistent = true;
  }

  /** Sets what stops the current work, in place of what stopped the work before it. */
  synchronized void onInterrupt(@Nullable Runnable stop) {
    stopWork = stop;
    stopIfInterrupted();
  }

  /** Reads a stream to its end and closes it. An interrupt stops it, and is then thrown. */
  void forEach(BatchStream batches, Consumer<Batch> sink) {
    try (batches) {
      outflow = new Outflow();
      batches.onFailure(outflow::fail);
      onInterrupt(batches::close);
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        sink.accept(batch);
      }
    } finally {
      outflow = null;
      onInterrupt(null);
    }
    // A stream that was closed may look like one that has ended.
    checkNotInterrupted();
  }

  /** Runs a scan, which an interrupt stops. */
  void run(ResumableScan scan, ResumableScan.Sink sink) {
    Outflow rows = new Outflow();
    outflow = rows;
    try {
      scan.run(
          sink,
          control -> {
            rows.whileStalled = control::whileStalled;
            control.onFailure(rows::fail);
            onInterrupt(control::cancel);
          });
    } finally {
      outflow = null;
      onInterrupt(null);
    }
  }

  /** A cancellation for the next statement, which an interrupt sets off. */
  Cancellation newCancellation() {
    checkNotInterrupted();
    Cancellation cancellation = new Cancellation();
    onInterrupt(cancellation::cancel);
    return cancellation;
  }

  synchronized void checkNotInterrupted() {
    if (isInterrupted()) {
      throw cancellation();
    }
  }

  /** The client's address. */
  String origin() {
    return call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress at
        ? at.getAddress().getHostAddress()
        : "";
  }

  @Override
  public void onMessage(byte[] message) {
    byte[] answer = answerAtOnce(message);
    if (answer != null) {
      call.sendMessage(List.of(ByteBuffer.wrap(answer)));
      call.request(1);
      return;
    }
    if (!held.admit(message)) {
      mailbox.fail(HeldMessages.refusal(message));
      return;
    }
    // Counted before it can be read, so that it never interrupts the work that it asks for.
    synchronized (this) {
      idle = false;
      unread++;
      stopIfInterrupted();
    }
    mailbox.put(message);
  }

  @Override
  public void onHalfClose() {
    mailbox.end();
  }

  @Override
  public void onReady() {
    mailbox.wake();
  }

  @Override
  public void onCancel() {
    synchronized (this) {
      cancelled = true;
      stopIfInterrupted();
    }
    mailbox.fail(cancellation());
  }

  private synchronized byte @Nullable [] answerAtOnce(byte[] message) {
    return idle && headersSent && shortcut != null && call.isReady()
        ? shortcut.answer(message)
        : null;
  }

  private boolean isInterrupted() {
    return cancelled || (persistent && unread > 0);
  }

  private void stopIfInterrupted() {
    if (stopWork != null && isInterrupted()) {
      // Stopping may wait, and must get a turn while queries keep every core busy.
      Thread.ofPlatform().daemon().name("flight-cancel").start(stopWork);
      stopWork = null;
    }
  }

  private static SteleException cancellation() {
    return new SteleException(ErrorCode.CANCELLED, "The statement was cancelled");
  }
}
