package dev.stele.engine.load.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.Distribution;
import dev.stele.api.table.PartitionBounds;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.RangeBound;
import dev.stele.api.type.DataType;
import dev.stele.engine.storage.segment.TestTable;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.RandomColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PartitionLookupTest {
  @ParameterizedTest
  @EnumSource(names = {"RANGE", "LIST"})
  void agreesWithTheBoundsOfEachPartition(Partitioning.Kind kind) {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<DataType> types =
          Stream.generate(new RandomColumns(random)::type).limit(1 + seed % 3).toList();
      List<List<Literal>> rows =
          TestTable.of(0, types.toArray(DataType[]::new)).randomRows(200, random);
      List<PartitionBounds> bounds =
          kind == Partitioning.Kind.RANGE ? ranges(rows, random) : lists(rows, random);
      List<Integer> ids = IntStream.range(0, types.size()).mapToObj(TestTable::id).toList();
      TestTable table =
          TestTable.of(
              types, 0, new Partitioning(kind, ids), bounds, new Distribution(List.of(), 1));
      PartitionLookup lookup = new PartitionLookup(table.descriptor());

      List<List<Literal>> placed = rows.stream().filter(row -> find(bounds, row) >= 0).toList();
      if (!placed.isEmpty()) {
        assertThat(Arrays.copyOf(lookup.partitions(table.batch(placed, random)), placed.size()))
            .as("seed %d", seed)
            .isEqualTo(placed.stream().mapToInt(row -> find(bounds, row)).toArray());
      }
      int stray = rows.stream().map(row -> find(bounds, row)).toList().indexOf(-1);
      if (stray >= 0) {
        Batch batch = table.batch(rows, random);
        assertThatExceptionOfType(NoPartitionException.class)
            .as("seed %d", seed)
            .isThrownBy(() -> lookup.partitions(batch))
            .withMessageContaining("no partition for c0 = " + rows.get(stray).getFirst())
            .returns(stray, NoPartitionException::row);
      }
    }
  }

  private static int find(List<PartitionBounds> bounds, List<Literal> key) {
    return IntStream.range(0, bounds.size())
        .filter(partition -> bounds.get(partition).contains(key))
        .findFirst()
        .orElse(-1);
  }

  /** Ranges, with gaps, between whole and partial keys of the rows. */
  private static List<PartitionBounds> ranges(List<List<Literal>> rows, Random random) {
    TreeSet<RangeBound> points = new TreeSet<>();
    for (List<Literal> row : rows.subList(0, 12)) {
      int length = random.nextInt(row.size() + 1);
      points.add(
          new RangeBound(row.subList(0, length), length < row.size() && random.nextBoolean()));
    }
    return points.headSet(points.last()).stream()
        .filter(_ -> random.nextInt(5) > 0)
        .<PartitionBounds>map(lower -> new PartitionBounds.KeyRange(lower, points.higher(lower)))
        .toList();
  }

  private static List<PartitionBounds> lists(List<List<Literal>> rows, Random random) {
    List<List<List<Literal>>> lists =
        Stream.<List<List<Literal>>>generate(ArrayList::new).limit(5).toList();
    for (RangeBound key : new TreeSet<>(rows.stream().map(RangeBound::below).toList())) {
      lists.get(random.nextInt(5)).add(key.values());
    }
    return lists.stream().skip(1).<PartitionBounds>map(PartitionBounds.KeyList::new).toList();
  }
}
