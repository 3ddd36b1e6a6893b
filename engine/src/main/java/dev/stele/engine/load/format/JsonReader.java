package dev.stele.engine.load.format;

import java.io.IOException;
import java.io.InputStream;

/** Reads one JSON input. Each field is given as text: a string's content, or else the JSON. */
public final class JsonReader {
  private final JsonFormat format;
  private final ChunkReader chunks;

  /** Reads past a byte-order mark. The caller closes the input. */
  public JsonReader(InputStream in, JsonFormat format) throws IOException {
    this(in, format, ChunkReader.CHUNK_BYTES);
  }

  JsonReader(InputStream in, JsonFormat format, int chunkBytes) throws IOException {
    this.format = format;
    this.chunks = new ChunkReader(in, new JsonCutter(format), chunkBytes);
  }

  /**
   * Gives the records to the sink. A field that a record lacks is its column's constant default, or
   * else NULL.
   *
   * @param mapping whose field numbers count only if the format has paths
   */
  public void readInto(RowSink sink, FieldMapping mapping, int threads) throws IOException {
    Turns.read(
        new ChunkedText(
            chunks,
            mapping.columns().size(),
            rows -> new JsonChunkParser(format, mapping, rows)::parse),
        sink,
        threads);
  }
}
