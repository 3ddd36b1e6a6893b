package dev.stele.engine.load.format;

import dev.stele.engine.vector.Batch;
import java.io.IOException;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Text whose pieces are chunks of whole records.
 *
 * @param columns how many fields are taken from each record
 * @param parsers makes a parser for each thread, given the most rows that its batches will have
 */
record ChunkedText(ChunkReader chunks, int columns, IntFunction<BiConsumer<Chunk, RowSink>> parsers)
    implements Turns.Input {
  /** A thread holds a chunk, and also the places of its fields and the values that they become. */
  private static final int WORK_PER_CHUNK_BYTE = 3;

  private static final int BYTES_PER_COLUMN = 16 * Batch.MAX_ROWS;

  @Override
  public Turns.Hand newHand() {
    Chunk chunk = new Chunk();
    return new Turns.Hand() {
      private @Nullable BiConsumer<Chunk, RowSink> parser;

      @Override
      public boolean claim() throws IOException {
        return chunks.next(chunk);
      }

      @Override
      public long neededBytes() {
        return bytesFor(chunk.bytes.length);
      }

      @Override
      public void parse(RowSink rows) {
        if (parser == null) {
          // Room for whole batches would be most of the cost of a tiny input.
          parser =
              parsers.apply(
                  chunk.last ? Math.min(chunk.length + 1, Batch.MAX_ROWS) : Batch.MAX_ROWS);
        }
        parser.accept(chunk, rows);
      }
    };
  }

  @Override
  public long usualBytes() {
    return bytesFor(ChunkReader.CHUNK_BYTES);
  }

  @Override
  public boolean isExhausted() {
    return chunks.isExhausted();
  }

  private long bytesFor(int chunkBytes) {
    return chunkBytes
        + (long) WORK_PER_CHUNK_BYTE * Math.min(chunkBytes, ChunkReader.CHUNK_BYTES)
        + (long) BYTES_PER_COLUMN * columns;
  }
}
