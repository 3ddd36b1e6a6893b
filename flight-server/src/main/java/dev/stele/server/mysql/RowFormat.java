package dev.stele.server.mysql;

import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.function.cast.Casts;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** How rows travel: as text for a query, and in binary for a prepared statement. */
enum RowFormat {
  TEXT,
  BINARY;

  private static final int SEND_BYTES = 64 << 10;
  private static final int NULL_TEXT = 0xFB;

  /** A binary row's bitmap of NULLs leaves its first bits unused. */
  private static final int UNUSED_BITS = 2;

  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /**
   * Writes a whole result.
   *
   * @param send is run whenever enough has been written to be worth sending
   */
  void write(
      List<ResultColumn> columns, BatchStream batches, int status, Answer answer, Runnable send) {
    // An early failure then comes in place of the result, which clients report best.
    Batch batch = batches.next();
    answer.begin().count(columns.size()).end();
    Columns.describe(columns, status, answer);
    FieldType[] fields = new FieldType[columns.size()];
    Arrays.setAll(fields, i -> this == TEXT ? FieldType.TEXT : FieldType.of(columns.get(i).type()));
    for (; batch != null; batch = batches.next()) {
      List<Vector> values = IntStream.range(0, fields.length).mapToObj(batch::column).toList();
      Scratch.Mark mark = batch.scratch().mark();
      Vector[] wire = new Vector[fields.length];
      for (int i = 0; i < wire.length; i++) {
        boolean asText = fields[i] == FieldType.TEXT || fields[i] == FieldType.DECIMAL;
        wire[i] =
            asText ? text(values.get(i), columns.get(i).type(), batch.scratch()) : values.get(i);
      }
      for (int row = 0; row < batch.size(); row++) {
        writeRow(wire, fields, row, answer);
        if (answer.size() >= SEND_BYTES) {
          send.run();
        }
      }
      batch.scratch().release(mark);
    }
    answer.endOfList(status);
  }

  private static StringVector text(Vector values, DataType type, Scratch scratch) {
    DataType from = type.kind() == TypeKind.BOOLEAN ? DataType.TINYINT : type;
    return StringVector.flatten(
        type.kind().isText() ? values : Casts.cast(values, from, DataType.STRING, scratch),
        scratch);
  }

  private void writeRow(Vector[] columns, FieldType[] fields, int row, Answer answer) {
    answer.begin();
    if (this == BINARY) {
      byte[] nulls = new byte[Math.ceilDiv(columns.length + UNUSED_BITS, Byte.SIZE)];
      for (int i = 0, bit = UNUSED_BITS; i < columns.length; i++, bit++) {
        nulls[bit / Byte.SIZE] |= (byte) (columns[i].isNull(row) ? 1 << (bit % Byte.SIZE) : 0);
      }
      answer.integer(0, 1).bytes(nulls);
    }
    for (int i = 0; i < columns.length; i++) {
      if (!columns[i].isNull(row)) {
        writeValue(columns[i], fields[i], row, answer);
      } else if (this == TEXT) {
        answer.integer(NULL_TEXT, 1);
      }
    }
    answer.end();
  }

  private static void writeValue(Vector column, FieldType field, int row, Answer answer) {
    switch (column) {
      case StringVector text ->
          answer.counted(text.bytes(), text.starts()[row], text.lengths()[row]);
      case DoubleVector doubles when field == FieldType.FLOAT ->
          answer.integer(Float.floatToIntBits((float) doubles.values()[row]), field.width);
      case DoubleVector doubles ->
          answer.integer(Double.doubleToLongBits(doubles.values()[row]), field.width);
      default -> {
        long value = ((LongVector) column).values()[row];
        switch (field) {
          case DATE -> writeDay(value, answer.integer(4, 1));
          case DATETIME -> {
            int micros = Math.floorMod(value, 1_000_000);
            writeDay(Math.floorDiv(value, MICROS_PER_DAY), answer.integer(micros == 0 ? 7 : 11, 1));
            LocalTime time = LocalTime.ofNanoOfDay(Math.floorMod(value, MICROS_PER_DAY) * 1000);
            answer
                .integer(time.getHour(), 1)
                .integer(time.getMinute(), 1)
                .integer(time.getSecond(), 1);
            if (micros != 0) {
              answer.integer(micros, 4);
            }
          }
          default -> answer.integer(value, field.width);
        }
      }
    }
  }

  private static void writeDay(long epochDay, Answer answer) {
    LocalDate day = LocalDate.ofEpochDay(epochDay);
    answer
        .integer(day.getYear(), 2)
        .integer(day.getMonthValue(), 1)
        .integer(day.getDayOfMonth(), 1);
  }
}
