package dev.stele.server.flight;

import static dev.stele.client.Clients.lines;
import static dev.stele.server.flight.ArrowClient.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.client.Clients;
import dev.stele.client.SteleClient;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.flight.AsyncPutListener;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Loads a NULL and then one value of each Arrow type, as Arrow's own library writes them. */
@Timeout(120)
class ArrowTypesLoadTest {
  private static final ArrowType DAYS = new ArrowType.Date(DateUnit.DAY);
  private static final ArrowType MILLIS = new ArrowType.Date(DateUnit.MILLISECOND);

  private static SteleClient client;
  private static ArrowClient arrow;

  private final MapDictionaryProvider dictionaries = new MapDictionaryProvider();
  private boolean commit = true;

  @BeforeAll
  static void connect() {
    client = Clients.inNewDatabase("arrow_types");
    client.execute(
        """
        CREATE TABLE t (id INT, tiny TINYINT, huge LARGEINT, num DOUBLE, money DECIMAL(20,2),
          day DATE, at_time DATETIME(6), words STRING)
        """);
    arrow = new ArrowClient();
  }

  @AfterAll
  static void disconnect() throws Exception {
    arrow.flight.close();
    client.close();
  }

  @Test
  void unsignedIntegersKeepTheirValues() {
    assertLoads("255", "huge", new ArrowType.Int(8, false), integer(-1));
    assertLoads("65535", "huge", new ArrowType.Int(16, false), integer(-1));
    assertLoads("4294967295", "huge", new ArrowType.Int(32, false), integer(-1));
    assertLoads("18446744073709551615", "huge", new ArrowType.Int(64, false), integer(-1));
    assertRefuses(ErrorCode.NUMERIC_OVERFLOW, "tiny", new ArrowType.Int(8, false), integer(200));
  }

  @Test
  void numbersConvertOnlyWithoutLoss() {
    ArrowType half = new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
    ArrowType full = new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
    assertLoads("1.5", "num", half, v -> ((Float2Vector) v).setSafeWithPossibleTruncate(1, 1.5f));
    assertRefuses(ErrorCode.INVALID_VALUE, "tiny", full, v -> ((Float8Vector) v).setSafe(1, 1.5));
    assertLoads("-1.50", "money", new ArrowType.Decimal(5, 3, 128), decimal("-1.500"));
    assertRefuses(
        ErrorCode.INVALID_VALUE, "money", new ArrowType.Decimal(5, 3, 128), decimal("1.505"));
    assertLoads("-7.25", "money", new ArrowType.Decimal(76, 2, 256), decimal("-7.25"));
    assertRefuses(
        ErrorCode.NUMERIC_OVERFLOW,
        "huge",
        new ArrowType.Decimal(39, 0, 256),
        decimal("170141183460469231731687303715884105728"));
    // More digits than the field's own precision, which Arrow does not always check.
    assertRefuses(
        ErrorCode.NUMERIC_OVERFLOW,
        "money",
        new ArrowType.Decimal(5, 2, 128),
        v -> ((DecimalVector) v).setSafe(1, Long.MAX_VALUE));
  }

  @Test
  void datesAndTimesConvertOnlyWithoutLoss() {
    assertLoads("1969-12-31", "day", MILLIS, v -> ((DateMilliVector) v).setSafe(1, -86_400_000));
    assertRefuses(ErrorCode.INVALID_VALUE, "day", MILLIS, v -> ((DateMilliVector) v).setSafe(1, 1));
    assertRefuses(
        ErrorCode.DATETIME_OVERFLOW, "day", DAYS, v -> ((DateDayVector) v).setSafe(1, 3_000_000));
    assertLoads("1969-12-31 23:59:59.000000", "at_time", timestamp(TimeUnit.SECOND), time(-1));
    assertLoads("1969-12-31 23:59:59.999000", "at_time", timestamp(TimeUnit.MILLISECOND), time(-1));
    assertLoads(
        "1969-12-31 23:59:59.999999", "at_time", timestamp(TimeUnit.NANOSECOND), time(-1000));
    assertRefuses(ErrorCode.INVALID_VALUE, "at_time", timestamp(TimeUnit.NANOSECOND), time(1));
    // Times a million, this wraps around to zero.
    assertRefuses(
        ErrorCode.DATETIME_OVERFLOW, "at_time", timestamp(TimeUnit.SECOND), time(1L << 58));
    assertLoads(
        "1970-01-01 00:00:01.000000",
        "at_time",
        new ArrowType.Timestamp(TimeUnit.SECOND, "UTC"),
        time(1));
    ArrowType zoned = new ArrowType.Timestamp(TimeUnit.SECOND, "Asia/Tokyo");
    assertFails(ErrorCode.NOT_SUPPORTED, () -> load("at_time", FieldType.nullable(zoned), time(1)));
  }

  @Test
  void textOfEveryLayoutIsReadAndChecked() {
    for (ArrowType type :
        List.of(
            new ArrowType.Utf8(),
            new ArrowType.LargeUtf8(),
            new ArrowType.Utf8View(),
            new ArrowType.Binary())) {
      assertLoads("é", "words", type, text("é".getBytes(UTF_8)));
      assertLoads("longer than a view", "words", type, text("longer than a view".getBytes(UTF_8)));
      assertRefuses(ErrorCode.INVALID_VALUE, "words", type, text(new byte[] {(byte) 0xE9}));
    }
    assertLoads("2024-02-29", "day", new ArrowType.Utf8(), text("2024-02-29".getBytes(UTF_8)));
  }

  @Test
  void aDictionaryIsReadAsItsValues() {
    DictionaryEncoding encoding = new DictionaryEncoding(3, false, new ArrowType.Int(8, true));
    FieldType coded = new FieldType(true, encoding.getIndexType(), encoding);
    try (VarCharVector entries = new VarCharVector("entries", arrow.allocator)) {
      entries.setSafe(0, "oak".getBytes(UTF_8));
      entries.setSafe(1, "elm".getBytes(UTF_8));
      entries.setValueCount(2);
      dictionaries.put(new Dictionary(entries, encoding));
      assertThat(load("words", coded, integer(1))).containsExactly("NULL", "elm");
      assertFails(ErrorCode.MALFORMED_INPUT, () -> load("words", coded, integer(2)));
    }
  }

  @Test
  void theNullTypeFitsAnyColumn() {
    assertLoads("NULL", "day", new ArrowType.Null(), vector -> {});
  }

  @Test
  void aStreamThatEndsWithoutACommitLoadsNothing() {
    List<String> before = lines(client, "SELECT count(*) FROM t");
    commit = false;
    FieldType type = FieldType.nullable(new ArrowType.Int(8, true));
    assertThat(assertFails(ErrorCode.MALFORMED_INPUT, () -> load("tiny", type, integer(1))))
        .hasMessageContaining("'commit'");
    assertThat(lines(client, "SELECT count(*) FROM t")).isEqualTo(before);
  }

  private void assertLoads(
      String value, String column, ArrowType type, Consumer<FieldVector> fill) {
    assertThat(load(column, FieldType.nullable(type), fill)).containsExactly("NULL", value);
  }

  private void assertRefuses(
      ErrorCode code, String column, ArrowType type, Consumer<FieldVector> fill) {
    assertThat(assertFails(code, () -> load(column, FieldType.nullable(type), fill)))
        .hasMessageContainingAll("row 2", column);
  }

  /** Returns the two values that the load added. */
  private List<String> load(String column, FieldType type, Consumer<FieldVector> fill) {
    int first = Integer.parseInt(lines(client, "SELECT count(*) FROM t").get(0));
    Field id = Field.nullable("id", new ArrowType.Int(32, true));
    try (FieldVector ids = id.createVector(arrow.allocator);
        FieldVector values = new Field(column, type, List.of()).createVector(arrow.allocator)) {
      ids.allocateNew();
      values.allocateNew();
      ((BaseIntVector) ids).setWithPossibleTruncate(0, first);
      ((BaseIntVector) ids).setWithPossibleTruncate(1, first + 1L);
      fill.accept(values);
      VectorSchemaRoot root = VectorSchemaRoot.of(ids, values);
      root.setRowCount(2);
      FlightClient.ClientStreamListener put =
          arrow.flight.startPut(
              FlightDescriptor.path("arrow_types", "t"),
              root,
              dictionaries,
              new AsyncPutListener(),
              arrow.token);
      put.putNext();
      if (commit) {
        ArrowBuf metadata = arrow.allocator.buffer(8);
        metadata.writeBytes("commit".getBytes(UTF_8));
        put.putMetadata(metadata);
      }
      put.completed();
      put.getResult();
    }
    return lines(client, "SELECT " + column + " FROM t WHERE id >= " + first + " ORDER BY id");
  }

  private static ArrowType timestamp(TimeUnit unit) {
    return new ArrowType.Timestamp(unit, null);
  }

  private static Consumer<FieldVector> integer(long value) {
    return vector -> ((BaseIntVector) vector).setWithPossibleTruncate(1, value);
  }

  private static Consumer<FieldVector> time(long value) {
    return vector -> ((TimeStampVector) vector).setSafe(1, value);
  }

  private static Consumer<FieldVector> text(byte[] value) {
    return vector -> ((VariableWidthFieldVector) vector).setSafe(1, value);
  }

  private static Consumer<FieldVector> decimal(String value) {
    return vector -> {
      if (vector instanceof Decimal256Vector wide) {
        wide.setSafe(1, new BigDecimal(value));
      } else {
        ((DecimalVector) vector).setSafe(1, new BigDecimal(value));
      }
    };
  }
}
