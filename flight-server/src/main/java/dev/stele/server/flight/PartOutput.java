package dev.stele.server.flight;

import dev.stele.api.expression.Variable;
import dev.stele.api.type.DataType;
import dev.stele.client.arrow.ArrowMessage;
import dev.stele.client.arrow.BatchWriter;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.CompactLayout;
import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.Reply;
import dev.stele.engine.exec.ResumableStream;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one part's rows in the {@link CompactLayout}. */
final class PartOutput {
  private static final int MOST_DICTIONARY_BYTES = 1 << 20;

  private final List<Variable> outputs;
  private final IncomingCall call;
  private final Coder[] coders;
  private final Scratch scratch = new Scratch();
  private ArrowOutput output;
  private boolean cut;

  PartOutput(List<Variable> outputs, IncomingCall call) {
    this.outputs = outputs;
    this.call = call;
    coders = outputs.stream().map(_ -> new Coder()).toArray(Coder[]::new);
    output = newOutput();
  }

  /** Returns the last message, unsent. */
  byte[] stream(BatchStream batches, boolean resumable) {
    Long position = null;
    try {
      call.onInterrupt(batches::close);
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        recode(batch, resumable, position);
        append(batch, resumable);
        position = resumable ? Long.valueOf(((ResumableStream) batches).position()) : null;
        if (cut && resumable) {
          send(output.drain(), true, position);
        }
      }
    } finally {
      call.onInterrupt(null);
    }
    // A stream that was closed may look like one that has ended.
    call.checkNotInterrupted();
    return FlightData.encode(new Reply.LastRows(), output.drain());
  }

  /** Sends the rows so far, and then the dictionaries, if this batch changes any. */
  private void recode(Batch batch, boolean resumable, @Nullable Long position) {
    boolean changed = false;
    for (int i = 0; i < coders.length; i++) {
      if (coders[i].changesAt(batch.column(i))) {
        if (!changed) {
          send(output.drain(), resumable, position);
        }
        changed = true;
        call.send(FlightData.encode(new Reply.Coding(i), coders[i].entries()));
      }
    }
    if (changed) {
      output = newOutput();
    }
  }

  private void append(Batch batch, boolean resumable) {
    Scratch.Mark mark = scratch.mark();
    List<Vector> vectors = new ArrayList<>(coders.length);
    for (int i = 0; i < coders.length; i++) {
      vectors.add(coders[i].encode(batch.column(i), scratch));
    }
    cut = false;
    output.append(
        Batch.of(batch.size(), vectors, scratch),
        full -> {
          cut = true;
          send(full, resumable, null);
          return true;
        });
    scratch.release(mark);
  }

  private void send(ArrowMessage rows, boolean resumable, @Nullable Long position) {
    call.send(
        FlightData.encode(resumable ? new Reply.ScanRows(position) : new Reply.MoreRows(), rows));
  }

  private ArrowOutput newOutput() {
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 0; i < coders.length; i++) {
      DataType type =
          coders[i].sent == null
              ? CompactLayout.carrier(outputs.get(i).type())
              : CompactLayout.CODES;
      columns.add(new ResultColumn("", type, true));
    }
    return new ArrowOutput(columns);
  }

  /** Sends a column's dictionary once as many rows have used it as it has entries. */
  @SuppressWarnings("ReferenceEquality") // Dictionaries are told apart by identity.
  private static final class Coder {
    private @Nullable StringVector sent;
    private @Nullable StringVector seen;
    private boolean sendable;
    private long uses;

    boolean changesAt(Vector vector) {
      StringVector dictionary =
          vector instanceof DictionaryVector coded ? coded.dictionary() : null;
      if (dictionary != seen) {
        seen = dictionary;
        sendable = dictionary != null && isSmall(dictionary);
        uses = 0;
      }
      uses += vector.size();
      StringVector before = sent;
      sent = dictionary != null && sendable && uses >= dictionary.size() ? dictionary : null;
      return sent != before;
    }

    ArrowMessage entries() {
      BatchWriter writer = new BatchWriter(List.of(new Column("", DataType.STRING, false)));
      if (sent != null) {
        writer
            .column(0)
            .appendTexts(sent.bytes(), sent.starts(), sent.lengths(), null, 0, sent.size());
      }
      return writer.drain();
    }

    Vector encode(Vector vector, Scratch scratch) {
      if (sent == null) {
        return vector;
      }
      int[] codes = ((DictionaryVector) vector).codes();
      long[] values = scratch.longs();
      for (int i = 0; i < vector.size(); i++) {
        values[i] = codes[i];
      }
      return new LongVector(vector.size(), values, vector.nulls(), 0, CompactLayout.MOST_ENTRIES);
    }

    private static boolean isSmall(StringVector dictionary) {
      int size = dictionary.size();
      return size > 0
          && size <= CompactLayout.MOST_ENTRIES
          && Arrays.stream(dictionary.lengths(), 0, size).asLongStream().sum()
              <= MOST_DICTIONARY_BYTES;
    }
  }
}
