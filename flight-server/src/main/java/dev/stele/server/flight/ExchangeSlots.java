package dev.stele.server.flight;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.client.arrow.ArrowMessage;
import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.Repeat;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.Request;
import dev.stele.engine.sql.analyze.ResultColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one exchange keeps so that it need not be sent again: in each slot, the text of a statement
 * and the columns of its last result. See {@link Repeat} and {@link Reply.FirstRows}.
 */
final class ExchangeSlots {
  private final @Nullable String[] texts = new String[Repeat.SLOTS];
  private final List<List<ResultColumn>> columns =
      new ArrayList<>(Collections.nCopies(Repeat.SLOTS, List.of()));
  private int slot;

  /** The request in a message. Reading the same message twice in a row does no harm. */
  Request read(byte[] message) {
    FlightData data = FlightData.parse(message);
    if (data.metadata().hasRemaining()) {
      Request request = FlightData.readJson(data.metadata(), Request.class);
      if (request instanceof Request.Execute(String sql, List<Literal> parameters)) {
        slot = Repeat.slotOf(sql, parameters);
        texts[slot] = slot == Repeat.UNKEPT ? null : sql;
      } else {
        slot = Repeat.UNKEPT;
      }
      return request;
    }
    Repeat repeat = Repeat.read(data.body());
    slot = repeat.slot();
    String sql = texts[slot];
    if (sql == null) {
      throw new SteleException(ErrorCode.MALFORMED_INPUT, "Slot " + slot + " holds no statement");
    }
    return new Request.Execute(sql, repeat.parameters());
  }

  /** The message with the first rows of the last statement that was read. */
  byte[] firstRows(List<ResultColumn> resultColumns, ArrowMessage batch, boolean last) {
    if (last && !resultColumns.isEmpty() && resultColumns.equals(columns.get(slot))) {
      return FlightData.encode(batch);
    }
    byte[] message =
        FlightData.encode(new Reply.FirstRows(ArrowOutput.columns(resultColumns), last), batch);
    columns.set(slot, resultColumns);
    return message;
  }
}
