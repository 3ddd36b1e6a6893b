package dev.stele.engine.load.format;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Reads one CSV input. */
public final class CsvReader {
  private final CsvFormat format;
  private final ChunkReader chunks;

  /** Reads past a byte-order mark and the first lines. The caller closes the input. */
  public CsvReader(InputStream in, CsvFormat format, long skipLines) throws IOException {
    this(in, format, skipLines, ChunkReader.CHUNK_BYTES);
  }

  CsvReader(InputStream in, CsvFormat format, long skipLines, int chunkBytes) throws IOException {
    this.format = format;
    this.chunks = new ChunkReader(in, new CsvCutter(format), chunkBytes);
    chunks.skipLines(skipLines);
  }

  /** Takes the next record, such as a header. At the end of the input it has no fields. */
  public List<String> nextRecord() throws IOException {
    Chunk chunk = new Chunk();
    while (chunks.next(chunk)) {
      RecordCursor record = new RecordCursor(format, chunk);
      if (record.next()) {
        chunks.pushBack(chunk, record.position(), record.nextLine());
        return record.texts();
      }
    }
    return List.of();
  }

  /** The remaining records, for one thread that will want to come back to them. */
  public CsvPieces pieces() {
    return new CsvPieces(format, chunks);
  }

  /** Gives the remaining records to the sink, from at most so many threads. */
  public void readInto(RowSink sink, FieldMapping mapping, int threads) throws IOException {
    Turns.read(
        new ChunkedText(
            chunks,
            mapping.columns().size(),
            rows -> new ChunkParser(format, mapping, rows)::parse),
        sink,
        threads);
  }
}
