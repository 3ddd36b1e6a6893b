package dev.stele.engine.load.format;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.load.format.FieldScanner.Ending;
import dev.stele.engine.load.format.FieldScanner.Quoting;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Steps through the records of a chunk in any format, past blank lines. It rewrites escapes. */
final class RecordCursor {
  /** More fields than this are counted but not kept. No table has as many columns. */
  private static final int MAX_FIELDS = 1 << 16;

  private final CsvFormat format;
  private final Chunk chunk;
  private final FieldScanner scanner;

  private int[] starts = new int[16];
  private int[] lengths = new int[16];
  private boolean[] quoted = new boolean[16];
  private int fieldCount;
  private long line;
  private long nextLine;

  RecordCursor(CsvFormat format, Chunk chunk) {
    this.format = format;
    this.chunk = chunk;
    this.scanner = new FieldScanner(format, chunk.bytes, chunk.length);
    this.nextLine = chunk.firstLine;
  }

  /** Moves to the next record, or returns false if there is none. */
  boolean next() {
    while (scanner.position() < chunk.length) {
      line = nextLine;
      fieldCount = 0;
      Ending ending;
      do {
        ending = scanner.next();
        addField();
      } while (ending == Ending.SEPARATOR);
      nextLine++;
      if (fieldCount > 1 || lengths[0] > 0 || quoted[0]) {
        return true;
      }
    }
    return false;
  }

  int fieldCount() {
    return fieldCount;
  }

  int start(int field) {
    return starts[field];
  }

  int length(int field) {
    return lengths[field];
  }

  boolean isQuoted(int field) {
    return quoted[field];
  }

  List<String> texts() {
    return IntStream.range(0, Math.min(fieldCount, MAX_FIELDS))
        .mapToObj(i -> new String(chunk.bytes, starts[i], lengths[i], StandardCharsets.UTF_8))
        .toList();
  }

  /** The line on which the record starts. */
  long line() {
    return line;
  }

  /** The line after the record. */
  long nextLine() {
    return nextLine;
  }

  /** The position after the record. */
  int position() {
    return scanner.position();
  }

  private void addField() {
    int field = Math.min(fieldCount++, MAX_FIELDS);
    if (field == starts.length) {
      starts = Arrays.copyOf(starts, 2 * field);
      lengths = Arrays.copyOf(lengths, 2 * field);
      quoted = Arrays.copyOf(quoted, 2 * field);
    }
    int start = scanner.start();
    boolean enclosed = scanner.quoting() != Quoting.NONE;
    if (enclosed) {
      readEnclosed();
    }
    int length = scanner.length();
    boolean trimmed =
        !enclosed
            && format.trimDoubleQuotes()
            && length >= 2
            && chunk.bytes[start] == '"'
            && chunk.bytes[start + length - 1] == '"';
    starts[field] = trimmed ? start + 1 : start;
    lengths[field] = trimmed ? length - 2 : length;
    quoted[field] = enclosed || trimmed;
  }

  private void readEnclosed() {
    if (scanner.quoting() == Quoting.UNCLOSED) {
      throw malformed("opens a quote that is never closed");
    }
    if (scanner.quoting() == Quoting.TEXT_AFTER_QUOTE) {
      throw malformed("has text after its closing quote. Write a quote within a field twice");
    }
    int start = scanner.start();
    nextLine += format.lineDelimiter().count(chunk.bytes, start, start + scanner.length());
    if (scanner.quoting() == Quoting.ESCAPED) {
      scanner.unescape();
    }
  }

  private SteleException malformed(String problem) {
    return new SteleException(
        ErrorCode.MALFORMED_INPUT,
        "Field " + fieldCount + " on line " + line + " " + problem + ".");
  }
}
