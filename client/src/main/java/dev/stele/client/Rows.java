package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.arrow.BatchBuffers;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.RowBatch;
import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.Reply;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/** A result that streams from the server no faster than it is read, by one thread at a time. */
public final class Rows implements StatementResult, AutoCloseable {
  private final List<Column> columns;
  private final FlightCall call;
  private final Runnable release;
  private final AtomicBoolean released = new AtomicBoolean();
  private @Nullable RowBatch pending;
  private boolean complete;
  private volatile boolean closed;

  /** {@code release} runs once, when the call is of no more use to these rows. */
  Rows(List<Column> columns, FlightCall call, Runnable release) {
    this.columns = List.copyOf(columns);
    this.call = call;
    this.release = release;
  }

  public List<Column> columns() {
    return columns;
  }

  /** The next rows, of which there is at least one; null at the end. May block. */
  public @Nullable RowBatch next() {
    if (closed) {
      throw new SteleException(ErrorCode.CANCELLED, "The statement was cancelled");
    }
    try {
      while (pending == null && !complete) {
        receive();
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    RowBatch batch = pending;
    pending = null;
    return batch;
  }

  /** Stops the query if it is still running. Any thread may call this to cancel a reader. */
  @Override
  public void close() {
    closed = true;
    if (released.compareAndSet(false, true)) {
      call.cancel();
      release.run();
    }
  }

  void accept(FlightData data, boolean last) {
    Message message = data.arrowMessage();
    if (message != null && message.headerType() == MessageHeader.RecordBatch) {
      RecordBatch batch = (RecordBatch) message.header(new RecordBatch());
      if (batch.length() > 0) {
        pending = new RowBatch(columns, new BatchBuffers(batch, data.body()));
      }
    }
    if (last) {
      finish();
    }
  }

  private void receive() {
    byte[] message = call.receive();
    if (message == null) {
      finish();
      return;
    }
    FlightData data = FlightData.parse(message);
    boolean last = data.metadata().hasRemaining();
    if (last
        && FlightData.readJson(data.metadata(), Reply.class) instanceof Reply.Failure failure) {
      finish();
      throw failure.toException();
    }
    accept(data, last);
  }

  private void finish() {
    complete = true;
    if (released.compareAndSet(false, true)) {
      release.run();
    }
  }
}
