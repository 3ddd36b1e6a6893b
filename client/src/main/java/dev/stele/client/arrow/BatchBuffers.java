package dev.stele.client.arrow;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/** Walks through the buffers of a received record batch, as views of the received bytes. */
public final class BatchBuffers {
  private final RecordBatch batch;
  private final ByteBuffer body;
  private int nextColumn;
  private int nextBuffer;
  private int nextViewColumn;

  public BatchBuffers(RecordBatch batch, ByteBuffer body) {
    this.batch = batch;
    this.body = body;
  }

  public static boolean bit(ByteBuffer bitmap, int index) {
    return (bitmap.get(index >>> 3) & (1 << (index & 7))) != 0;
  }

  public int rowCount() {
    return Math.toIntExact(batch.length());
  }

  /** Moves to the next column and returns its validity bitmap, or null if no row is NULL. */
  public @Nullable ByteBuffer nextValidity() {
    ByteBuffer validity = next();
    return batch.nodes(nextColumn++).nullCount() == 0 ? null : validity;
  }

  /** Moves past a column of Arrow's null type, which has no buffers. */
  public void skipColumn() {
    nextColumn++;
  }

  public ByteBuffer next() {
    if (nextBuffer >= batch.buffersLength()) {
      throw new IndexOutOfBoundsException("The batch has fewer buffers than its schema needs");
    }
    Buffer buffer = batch.buffers(nextBuffer++);
    return body.slice(Math.toIntExact(buffer.offset()), Math.toIntExact(buffer.length()))
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** How many data buffers follow the views of the current column, which has a view type. */
  public int nextViewBufferCount() {
    return Math.toIntExact(batch.variadicBufferCounts(nextViewColumn++));
  }
}
