package dev.stele.client;

import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.Repeat;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the server keeps in the slots of one exchange; see {@link Repeat}. */
final class KeptStatements {
  private final @Nullable String[] texts = new String[Repeat.SLOTS];
  private final Reply.@Nullable FirstRows[] wholeResults = new Reply.FirstRows[Repeat.SLOTS];
  private int slot;
  private @Nullable String pending;

  /** The message that asks for a request. */
  byte[] encode(Request request) {
    if (!(request instanceof Request.Execute execute)) {
      slot = Repeat.UNKEPT;
      return FlightData.encode(request);
    }
    slot = Repeat.slotOf(execute.sql(), execute.parameters());
    boolean kept = execute.sql().equals(texts[slot]);
    // Until the server has answered without a failure, what its slot holds is unknown.
    texts[slot] = null;
    pending = slot == Repeat.UNKEPT ? null : execute.sql();
    return kept
        ? FlightData.encode(new Repeat(slot, execute.parameters()))
        : FlightData.encode(request);
  }

  /** The reply in the first message that answers the last request. */
  Reply decode(FlightData data) {
    Reply reply = wholeResults[slot];
    if (reply == null || data.metadata().hasRemaining()) {
      reply = FlightData.readJson(data.metadata(), Reply.class);
      if (reply instanceof Reply.FirstRows first) {
        wholeResults[slot] = new Reply.FirstRows(List.copyOf(first.columns()), true);
      }
    }
    texts[slot] = reply instanceof Reply.Failure ? null : pending;
    pending = null;
    return reply;
  }
}
