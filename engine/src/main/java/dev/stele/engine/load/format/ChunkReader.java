package dev.stele.engine.load.format;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Cuts an input into chunks that end where records end. Threads take turns to call it. */
final class ChunkReader {
  static final int CHUNK_BYTES = 1 << 20;
  static final int MAX_RECORD_BYTES = 32 << 20;

  private static final int FIRST_CHUNK_BYTES = 16 << 10;
  static final byte[] UTF_8_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final InputStream in;
  private final RecordCutter cutter;
  private final int chunkBytes;

  /** Bytes that were read but are in no chunk yet. They start at the start of a record. */
  private byte[] unread = {};

  private int nextChunkBytes;
  private long line = 1;
  private long offset;
  private boolean inputEnded;

  /** Whether a read has failed. It took bytes with it, so no other thread may read on. */
  private boolean broken;

  ChunkReader(InputStream input, RecordCutter cutter, int chunkBytes) throws IOException {
    this.in = new BufferedInputStream(input);
    this.cutter = cutter;
    this.chunkBytes = chunkBytes;
    this.nextChunkBytes = Math.min(chunkBytes, FIRST_CHUNK_BYTES);
    skipByteOrderMark();
  }

  /** Drops lines, whatever they hold, before the first chunk is taken. */
  void skipLines(long count) throws IOException {
    Delimiter delimiter = cutter.lineDelimiter();
    byte[] recent = new byte[delimiter.length()];
    long sinceDelimiter = 0;
    for (int next; line <= count && (next = in.read()) >= 0; ) {
      System.arraycopy(recent, 1, recent, 0, recent.length - 1);
      recent[recent.length - 1] = (byte) next;
      if (++sinceDelimiter >= recent.length && delimiter.isAt(recent, 0, recent.length)) {
        sinceDelimiter = 0;
        line++;
      }
    }
  }

  /** Fills the chunk with the next records, or returns false if there are none. */
  synchronized boolean next(Chunk chunk) throws IOException {
    if (broken) {
      return false;
    }
    broken = true;
    int filled = unread.length;
    int wanted = Math.max(nextChunkBytes, filled);
    chunk.ensureCapacity(wanted);
    System.arraycopy(unread, 0, chunk.bytes, 0, filled);
    while (true) {
      if (!inputEnded) {
        filled += in.readNBytes(chunk.bytes, filled, wanted - filled);
        inputEnded = filled < wanted;
      }
      chunk.length = cutter.cut(chunk, filled, inputEnded);
      if (inputEnded || chunk.length > 0) {
        break;
      }
      if (filled >= MAX_RECORD_BYTES) {
        throw recordTooLong();
      }
      wanted = Math.min(2 * wanted, MAX_RECORD_BYTES);
      chunk.ensureCapacity(wanted);
    }
    unread = Arrays.copyOfRange(chunk.bytes, chunk.length, filled);
    nextChunkBytes = Math.min(chunkBytes, 8 * nextChunkBytes);
    chunk.last = inputEnded;
    chunk.offset = offset;
    offset += chunk.length;
    chunk.firstLine = line;
    chunk.lineCount = cutter.lineDelimiter().count(chunk.bytes, 0, chunk.length);
    line += chunk.lineCount;
    broken = false;
    return chunk.length > 0;
  }

  /** Takes back the end of the latest chunk, from a record that starts on the given line. */
  synchronized void pushBack(Chunk chunk, int from, long firstLine) {
    int returned = chunk.length - from;
    byte[] joined = Arrays.copyOfRange(chunk.bytes, from, chunk.length + unread.length);
    System.arraycopy(unread, 0, joined, returned, unread.length);
    unread = joined;
    line = firstLine;
    offset -= returned;
  }

  synchronized boolean isExhausted() {
    return inputEnded && unread.length == 0;
  }

  private void skipByteOrderMark() throws IOException {
    in.mark(UTF_8_MARK.length);
    byte[] start = in.readNBytes(UTF_8_MARK.length);
    if (Arrays.equals(start, UTF_8_MARK)) {
      return;
    }
    // FF FE or FE FF, neither of which occurs in UTF-8.
    if (start.length >= 2 && (start[0] & start[1]) == (byte) 0xFE && start[0] != start[1]) {
      throw new SteleException(
          ErrorCode.MALFORMED_INPUT, "The input is UTF-16 text. Save it as UTF-8.");
    }
    in.reset();
  }

  private SteleException recordTooLong() {
    return new SteleException(
        ErrorCode.LIMIT_EXCEEDED,
        "The record that starts on line %d is longer than the limit of %d MB."
                .formatted(line, MAX_RECORD_BYTES >> 20)
            + " "
            + cutter.advice());
  }
}
