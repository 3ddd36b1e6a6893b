package dev.stele.server.flight;

import dev.stele.api.expression.Literal;
import dev.stele.client.Literals;
import dev.stele.client.arrow.ArrowMessage;
import dev.stele.client.wire.Request;
import dev.stele.engine.session.Session;
import dev.stele.engine.statement.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers an exchange's key lookups on the network thread, which spares each two hand-offs between
 * threads. That thread must not be kept waiting, so the shortcut is taken only while the exchange's
 * last statement was a quick lookup: one that turns out to wait for the disk is given up after that
 * read, and goes to the call's own thread. The two threads never use this at once.
 */
final class LookupShortcut {
  private static final long QUICK_NANOS = 200_000;
  private static final int MAX_REQUEST_BYTES = 4096;

  private final Session session;
  private final ExchangeSlots slots;
  private boolean quick;
  private @Nullable ArrowOutput output;

  LookupShortcut(Session session, ExchangeSlots slots) {
    this.session = session;
    this.slots = slots;
  }

  /** Notes how a statement that began at this {@link System#nanoTime} went. */
  void note(@Nullable Result result, long start) {
    quick = result instanceof Result.LookedUp && isQuick(start);
  }

  /** The whole answer to a request; null to leave the request, and any error, to the call. */
  byte @Nullable [] answer(byte[] message) {
    if (!quick || message.length > MAX_REQUEST_BYTES) {
      return null;
    }
    long start = System.nanoTime();
    try {
      if (slots.read(message) instanceof Request.Execute(String sql, List<Literal> parameters)) {
        parameters.forEach(Literals::check);
        Result.LookedUp rows = session.lookUp(sql, parameters, () -> isQuick(start));
        byte[] reply = rows == null ? null : encode(rows);
        note(rows, start);
        return reply;
      }
    } catch (RuntimeException | OutOfMemoryError _) {
      // A lookup changes nothing, so the call can run it again and report the failure.
      output = null;
    }
    return null;
  }

  private static boolean isQuick(long start) {
    return System.nanoTime() - start < QUICK_NANOS;
  }

  private byte @Nullable [] encode(Result.Rows rows) {
    if (output == null || !output.writes(rows.columns())) {
      output = new ArrowOutput(rows.columns());
    }
    ArrowMessage batch = output.whole(rows);
    if (batch == null) {
      output = null;
      return null;
    }
    return slots.firstRows(rows.columns(), batch, true);
  }
}
