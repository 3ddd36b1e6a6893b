package dev.stele.engine.storage.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.cast.Casts;
import dev.stele.engine.source.Split.BlockRange;
import dev.stele.engine.source.ZoneMap;
import dev.stele.engine.storage.file.MemoryFiles;
import dev.stele.engine.storage.tablet.SegmentStore;
import dev.stele.engine.vector.RandomColumns;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ChangedSchemaTest {
  private static final int ROWS = 5000;

  private final SegmentStore store = new SegmentStore(new MemoryFiles(), 0);

  static Stream<List<DataType>> widenings() {
    return Stream.of(
        List.of(DataType.TINYINT, DataType.LARGEINT),
        List.of(DataType.INT, DataType.decimal(12, 2)),
        List.of(DataType.BIGINT, DataType.decimal(38, 10)),
        List.of(DataType.decimal(9, 2), DataType.decimal(30, 20)),
        List.of(DataType.decimal(9, 2), DataType.decimal(20, 2)),
        List.of(DataType.FLOAT, DataType.DOUBLE),
        List.of(DataType.DATE, DataType.datetime(3)),
        List.of(DataType.varchar(1000), DataType.STRING));
  }

  @ParameterizedTest
  @MethodSource("widenings")
  void aWidenedColumnReadsAsIfItHadBeenLoadedSo(List<DataType> types) {
    TestTable narrow = TestTable.of(0, types.getFirst());
    TestTable wide = TestTable.of(0, types.getLast());
    for (int seed = 0; seed < 5; seed++) {
      List<List<Literal>> rows = narrow.randomRows(ROWS, new Random(seed));
      List<List<Literal>> widened =
          rows.stream()
              .map(row -> List.of(Casts.castRounding(row.getFirst(), types.getLast())))
              .toList();
      Segment old = load(narrow, rows);
      List<List<Literal>> before = narrow.read(old);
      Segment altered = old.under(wide.descriptor());
      Segment fresh = load(wide, widened);
      assertThat(wide.read(altered)).isEqualTo(wide.read(fresh));
      for (int block = 0; block < fresh.blockCount(); block++) {
        assertThat(altered.column(TestTable.id(0)).zoneMap(block))
            .isEqualTo(fresh.column(TestTable.id(0)).zoneMap(block));
      }
      assertThat(narrow.read(old)).as("an older snapshot").isEqualTo(before);
    }
  }

  @Test
  void anAddedColumnHasItsDefaultInEveryRow() {
    Segment old = numbers(TestTable.of(1, DataType.BIGINT));
    for (DataType type : RandomColumns.TYPES) {
      RandomColumns columns = new RandomColumns(new Random(4));
      Literal some =
          Stream.generate(() -> columns.column(type, 1).getFirst())
              .filter(value -> !value.isNull())
              .findFirst()
              .orElseThrow();
      for (Literal value : List.of(some, Literal.nullOf(type))) {
        TestTable altered = with(0, added(value));
        Segment segment = old.under(altered.descriptor());
        assertThat(altered.read(segment)).hasSize(ROWS).containsOnly(List.of(value));
        SegmentColumn column = segment.column(1);
        assertThat(column.nullCount()).isEqualTo(value.isNull() ? ROWS : 0);
        assertThat(column.readSketch().estimate()).isEqualTo(value.isNull() ? 0 : 1);
        assertThat(column.zoneMap(1))
            .isEqualTo(
                value.isNull() ? ZoneMaps.ONLY_NULLS : new ZoneMap(value, value, false, true));
      }
    }
  }

  @Test
  void theKeyIndexAllowsForAKeyColumnAddedInFront() {
    TestTable table = TestTable.of(1, DataType.BIGINT);
    ColumnDescriptor key = table.descriptor().columns().getFirst();
    Segment segment = numbers(table).under(with(2, added(Literal.of(7)), key).descriptor());
    assertThat(blocksWith(segment, 7, 10)).isEqualTo(new BlockRange(0, 1));
    assertThat(blocksWith(segment, 7, 4500)).isEqualTo(new BlockRange(1, 2));
    assertThat(blocksWith(segment, 7)).isEqualTo(new BlockRange(0, 2));
    assertThat(blocksWith(segment, 8)).isEqualTo(new BlockRange(2, 2));
  }

  @Test
  void theKeyIndexAllowsForDroppedKeyColumns() {
    Random random = new Random(2);
    for (DataType dropped : RandomColumns.TYPES) {
      TestTable table = TestTable.of(2, DataType.BIGINT, dropped);
      List<Literal> second = new RandomColumns(random).column(dropped, ROWS);
      Segment old =
          load(
              table,
              IntStream.range(0, ROWS)
                  .mapToObj(n -> List.of(Literal.of(n), second.get(n)))
                  .toList());
      ColumnDescriptor key = table.descriptor().columns().getFirst();
      Segment segment = old.under(with(2, key, added(Literal.of(7))).descriptor());
      assertThat(blocksWith(segment, 4095, 7)).isEqualTo(new BlockRange(0, 1));
      assertThat(blocksWith(segment, 4096, 7)).isEqualTo(new BlockRange(1, 2));
    }
  }

  @Test
  void unchangedColumnsKeepTheirCachedPages() {
    TestTable table = TestTable.of(1, DataType.BIGINT);
    ColumnDescriptor key = table.descriptor().columns().getFirst();
    Segment old = numbers(table);
    Segment altered = old.under(with(1, key.withName("k"), added(Literal.of(1))).descriptor());
    assertThat(altered.column(key.id()).page(0)).isSameAs(old.column(key.id()).page(0));
  }

  @Test
  void anIndexOfValuesThatAreNowHeldOtherwiseIsNotUsed() {
    List<IndexDescriptor> bloom =
        List.of(
            new IndexDescriptor(1, "", IndexDescriptor.Kind.BLOOM, TestTable.id(0), Map.of(), ""));
    Segment old = numbers(new TestTable(schema(DataType.BIGINT).withIndexes(bloom)));
    assertThat(old.under(schema(DataType.LARGEINT).withIndexes(bloom)).lacksIndex()).isFalse();
    assertThat(old.under(schema(DataType.decimal(30, 2)).withIndexes(bloom)).lacksIndex()).isTrue();
  }

  private static TableDescriptor schema(DataType type) {
    return TestTable.of(0, type).descriptor();
  }

  private static BlockRange blocksWith(Segment segment, long... key) {
    List<Literal> values = LongStream.of(key).mapToObj(Literal::of).toList();
    return segment.blocksBetween(new RangeBound(values, false), new RangeBound(values, true));
  }

  private static ColumnDescriptor added(Literal value) {
    return new ColumnDescriptor(1, "added", value.type(), true, null, "").withBackfill(value);
  }

  private static TestTable with(int keyCount, ColumnDescriptor... columns) {
    TableDescriptor table = schema(DataType.BIGINT);
    return new TestTable(
        new TableDescriptor(
            table.id(),
            table.name(),
            List.of(columns),
            table.keyModel(),
            keyCount,
            table.partitioning(),
            table.distribution(),
            table.partitions(),
            Map.of(),
            ""));
  }

  private Segment numbers(TestTable table) {
    return load(table, LongStream.range(0, ROWS).mapToObj(n -> List.of(Literal.of(n))).toList());
  }

  private Segment load(TestTable table, List<List<Literal>> rows) {
    return table.open(store, table.load(store, rows).getFirst());
  }
}
