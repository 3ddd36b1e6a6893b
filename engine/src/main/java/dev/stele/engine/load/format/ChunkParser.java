package dev.stele.engine.load.format;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Turns chunks into batches whose vectors are views of the chunk. For use by one thread. */
final class ChunkParser {
  private final CsvFormat format;
  private final FieldMapping mapping;
  private final int mostRows;
  private final PlainGrid grid;
  private final Scratch scratch;
  private final int[] fieldOfColumn;
  private final int[][] starts;
  private final int[][] lengths;
  private boolean hasBackslash;

  ChunkParser(CsvFormat format, FieldMapping mapping) {
    this(format, mapping, Batch.MAX_ROWS);
  }

  /** For chunks that have fewer records than this, unless it is a full batch. */
  ChunkParser(CsvFormat format, FieldMapping mapping, int mostRows) {
    this.scratch = Scratch.forRows(mostRows);
    this.mostRows = mostRows;
    this.format = format;
    this.mapping = mapping;
    this.grid = new PlainGrid(format, mapping.fieldCount());
    this.fieldOfColumn = mapping.fieldOfColumn().stream().mapToInt(Integer::intValue).toArray();
    this.starts = new int[fieldOfColumn.length][mostRows];
    this.lengths = new int[fieldOfColumn.length][mostRows];
  }

  void parse(Chunk chunk, RowSink sink) {
    hasBackslash = ByteSearch.contains(chunk.bytes, chunk.length, (byte) '\\');
    if (grid.index(chunk)) {
      parseGrid(chunk, sink);
    } else {
      parseRecords(chunk, sink);
    }
  }

  private void parseGrid(Chunk chunk, RowSink sink) {
    for (int first = 0; first < grid.rowCount(); first += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, grid.rowCount() - first);
      for (int i = 0; i < fieldOfColumn.length; i++) {
        grid.locate(chunk.bytes, fieldOfColumn[i], first, count, starts[i], lengths[i]);
      }
      long firstLine = chunk.firstLine + first;
      emit(chunk, sink, count, null, row -> firstLine + row);
    }
  }

  private void parseRecords(Chunk chunk, RowSink sink) {
    RecordCursor record = new RecordCursor(format, chunk);
    boolean[][] quoted = new boolean[fieldOfColumn.length][mostRows];
    long[] lines = new long[mostRows];
    int count = 0;
    while (record.next()) {
      if (record.fieldCount() != mapping.fieldCount()) {
        if (record.fieldCount() == 1 && isBlank(chunk.bytes, record.start(0), record.length(0))) {
          continue;
        }
        // A bad value on an earlier line is reported first.
        emit(chunk, sink, count, quoted, row -> lines[row]);
        count = 0;
        sink.reject(wrongFieldCount(record), () -> String.join("\t", record.texts()));
        continue;
      }
      for (int i = 0; i < fieldOfColumn.length; i++) {
        starts[i][count] = record.start(fieldOfColumn[i]);
        lengths[i][count] = record.length(fieldOfColumn[i]);
        quoted[i][count] = record.isQuoted(fieldOfColumn[i]);
      }
      lines[count++] = record.line();
      if (count == Batch.MAX_ROWS) {
        emit(chunk, sink, count, quoted, row -> lines[row]);
        count = 0;
      }
    }
    emit(chunk, sink, count, quoted, row -> lines[row]);
  }

  private void emit(
      Chunk chunk,
      RowSink sink,
      int count,
      boolean @Nullable [][] quoted,
      IntToLongFunction lineOfRow) {
    if (count == 0) {
      return;
    }
    Scratch.Mark mark = scratch.mark();
    List<StringVector> vectors = new ArrayList<>();
    for (int i = 0; i < fieldOfColumn.length; i++) {
      boolean[] nulls = findNulls(chunk, i, count, quoted == null ? null : quoted[i]);
      vectors.add(new StringVector(count, chunk.bytes, starts[i], lengths[i], nulls));
    }
    sink.append(Batch.of(count, vectors, scratch), row -> "line " + lineOfRow.applyAsLong(row));
    scratch.release(mark);
  }

  /** NULL is an unquoted {@code \N}, or nothing in a column where that can only mean NULL. */
  private boolean @Nullable [] findNulls(
      Chunk chunk, int index, int count, boolean @Nullable [] quoted) {
    ColumnDescriptor column = mapping.columns().get(index);
    boolean emptyIsNull =
        column.nullable()
            && (!column.type().kind().isText() || column.type().equals(DataType.JSON));
    if (!emptyIsNull && !hasBackslash) {
      return null;
    }
    boolean[] nulls = scratch.booleans();
    boolean any = false;
    for (int row = 0; row < count; row++) {
      int start = starts[index][row];
      int length = lengths[index][row];
      boolean marked =
          hasBackslash
              && chunk.bytes[start] == '\\'
              && length == 2
              && chunk.bytes[start + 1] == 'N'
              && (quoted == null || !quoted[row]);
      nulls[row] = marked || (emptyIsNull && isBlank(chunk.bytes, start, length));
      any |= nulls[row];
    }
    return any ? nulls : null;
  }

  private static boolean isBlank(byte[] bytes, int start, int length) {
    for (int at = start; at < start + length; at++) {
      if (bytes[at] != ' ' && bytes[at] != '\t') {
        return false;
      }
    }
    return true;
  }

  private SteleException wrongFieldCount(RecordCursor record) {
    return new SteleException(
        ErrorCode.MALFORMED_INPUT,
        "Expected %d fields separated by '%s' on line %d, but found %d."
            .formatted(
                mapping.fieldCount(), format.separator(), record.line(), record.fieldCount()));
  }
}
