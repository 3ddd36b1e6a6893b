package dev.stele.engine.storage.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.RangeBound;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.source.Split;
import dev.stele.engine.source.ZoneMap;
import dev.stele.engine.storage.file.MemoryFiles;
import dev.stele.engine.storage.tablet.SegmentStore;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.RandomColumns;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class SegmentTest {
  private static final String EVERY_TYPE = "dev.stele.engine.vector.RandomColumns#TYPES";
  private static final int BLOCK = Batch.MAX_ROWS;

  private final MemoryFiles files = new MemoryFiles();
  private final SegmentStore store = new SegmentStore(files, 0);

  @ParameterizedTest
  @FieldSource(EVERY_TYPE)
  void valuesRoundTripAndLieWithinTheirZoneMaps(DataType type) {
    TestTable table = TestTable.of(0, type);
    Random random = new Random(type.toString().hashCode());
    for (int round = 0; round < 36; round++) {
      int size = List.of(1, 2, 50, 700, BLOCK, 2 * BLOCK + 1).get(round % 6);
      List<List<Literal>> rows = table.randomRows(size, random);
      Segment segment = write(table, rows);
      SegmentColumn column = segment.column(TestTable.id(0));

      assertThat(table.read(segment)).as("round %d", round).isEqualTo(rows);
      assertThat(column.nullCount())
          .isEqualTo(rows.stream().filter(row -> row.getFirst().isNull()).count());
      assertBounds(column.zoneMap(), rows);
      for (int block = 0; block < segment.blockCount(); block++) {
        int from = block * BLOCK;
        assertBounds(column.zoneMap(block), rows.subList(from, from + segment.rowCount(block)));
      }
    }
  }

  @ParameterizedTest
  @FieldSource(EVERY_TYPE)
  void rowsAreSortedAndTheKeyIndexExcludesNone(DataType type) {
    Random random = new Random(type.toString().hashCode());
    for (int round = 0; round < 4; round++) {
      TestTable table = TestTable.of(2, type, new RandomColumns(random).type());
      Segment segment = write(table, table.randomRows(4 * BLOCK + 5, random));
      List<RangeBound> keys = table.read(segment).stream().map(RangeBound::below).toList();
      assertThat(keys).isSorted();

      for (int probe = 0; probe < 40; probe++) {
        RangeBound lower = boundNearABlockEdge(keys, random);
        RangeBound upper = boundNearABlockEdge(keys, random);
        Split.BlockRange range = segment.blocksBetween(lower, upper);
        IntStream excluded =
            IntStream.concat(
                IntStream.range(0, Math.min(range.from() * BLOCK, keys.size())),
                IntStream.range(range.to() * BLOCK, keys.size()));
        assertThat(excluded.mapToObj(keys::get))
            .noneMatch(key -> lower.compareTo(key) <= 0 && key.compareTo(upper) <= 0);
      }
    }
  }

  @Test
  void theKeyIndexFindsTheOneBlockOfAKey() {
    TestTable table = TestTable.of(2, DataType.STRING, DataType.BIGINT);
    Segment segment =
        write(table, rows(5 * BLOCK, row -> List.of(Literal.of("same"), Literal.of(-row))));
    List<Literal> key = List.of(Literal.of("same"), Literal.of(-BLOCK - 9));

    assertThat(segment.blocksBetween(RangeBound.below(key), new RangeBound(key, true)))
        .isEqualTo(new Split.BlockRange(3, 4));
    assertThat(segment.blocksBetween(RangeBound.below(List.of(Literal.of("t"))), RangeBound.MAX))
        .isEqualTo(new Split.BlockRange(5, 5));
  }

  @Test
  void emptyAndHugeTextRoundTripsWithShortBounds() {
    TestTable table = TestTable.of(1, DataType.STRING);
    String greatest = Character.toString(Character.MAX_CODE_POINT).repeat(1 << 18);
    List<String> texts = List.of("", "", "a b ".repeat(1 << 18), "€".repeat(350_000), greatest);
    for (int size = 1; size <= texts.size(); size++) {
      List<List<Literal>> rows = rows(size, row -> List.of(Literal.of(texts.get(row))));
      Segment segment = write(table, rows);
      ZoneMap bounds = segment.column(TestTable.id(0)).zoneMap();

      assertThat(table.read(segment)).isEqualTo(rows);
      assertBounds(bounds, rows);
      assertThat(String.valueOf(bounds.max())).hasSizeLessThan(70);
    }
  }

  @Test
  void pagesShareOneDictionaryAndHaveTightBounds() {
    TestTable table = TestTable.of(0, DataType.STRING, DataType.BIGINT);
    Segment segment =
        write(
            table,
            rows(
                3 * BLOCK,
                row ->
                    List.of(
                        Literal.of("city " + row % 3000),
                        row % 2 == 0 ? Literal.nullOf(DataType.BIGINT) : Literal.of(row))));

    assertThat(((DictionaryVector) page(segment, 0, 0)).dictionary())
        .isSameAs(((DictionaryVector) page(segment, 0, 2)).dictionary());
    LongVector numbers = (LongVector) page(segment, 1, 1);
    assertThat(List.of(numbers.min(), numbers.max())).containsExactly(BLOCK + 1L, 2L * BLOCK - 1);
  }

  @Test
  void theCacheKeepsToItsBudgetAndKeepsWhatIsUsed() {
    TestTable table = TestTable.of(0, DataType.BIGINT);
    SegmentRef ref =
        table.load(store, rows(20 * BLOCK, row -> List.of(Literal.of(row)))).getFirst();
    PageCache cache = new PageCache(40_000);
    Segment segment = new Segment(table.descriptor(), ref, store, cache);
    SegmentColumn column = segment.column(TestTable.id(0));
    int readsBefore = files.reads();

    for (int block = 0; block < 20; block++) {
      assertThat(((LongVector) page(segment, 0, block)).min()).isEqualTo((long) block * BLOCK);
      assertThat(column.page(0)).isSameAs(column.page(0));
      assertThat(cache.bytes()).isBetween(1L, 40_000L);
    }

    assertThat(files.reads() - readsBefore).isEqualTo(20);
    segment.evict();
    assertThat(cache.bytes()).isZero();
  }

  private Segment write(TestTable table, List<List<Literal>> rows) {
    List<SegmentRef> refs = table.load(store, rows);
    assertThat(refs).hasSize(1);
    return table.open(store, refs.getFirst());
  }

  private static Vector page(Segment segment, int position, int block) {
    return segment.column(TestTable.id(position)).page(block).read(new Scratch());
  }

  private static List<List<Literal>> rows(int count, IntFunction<List<Literal>> generator) {
    return IntStream.range(0, count).mapToObj(generator).toList();
  }

  private static RangeBound boundNearABlockEdge(List<RangeBound> keys, Random random) {
    int row = Math.clamp(random.nextInt(6) * BLOCK + random.nextInt(5) - 2, 0, keys.size() - 1);
    return new RangeBound(
        keys.get(row).values().subList(0, random.nextInt(3)), random.nextBoolean());
  }

  /** Bounds are exact, except that long text may be rounded outwards. */
  private static void assertBounds(ZoneMap map, List<List<Literal>> rows) {
    List<Literal> values = new ArrayList<>(rows.stream().map(List::getFirst).toList());
    assertThat(map.hasNull()).isEqualTo(values.removeIf(Literal::isNull));
    assertThat(map.hasValue()).isEqualTo(!values.isEmpty());
    if (values.isEmpty()) {
      return;
    }
    Literal least = values.stream().min(Comparator.naturalOrder()).orElseThrow();
    Literal greatest = values.stream().max(Comparator.naturalOrder()).orElseThrow();
    if (!least.type().kind().isText()) {
      assertThat(map.min()).isEqualByComparingTo(least);
      assertThat(map.max()).isEqualByComparingTo(greatest);
    }
    assertThat(map.min()).isLessThanOrEqualTo(least);
    assertThat(map.max() == null || map.max().compareTo(greatest) >= 0).isTrue();
  }
}
