package dev.stele.engine.storage.segment;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.Distribution;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.PartitionBounds;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.source.Split;
import dev.stele.engine.storage.tablet.SegmentStore;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.RandomColumns;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A table {@code db.t} with columns c0, c1 ..., whose ids are not their positions. */
public record TestTable(TableDescriptor descriptor) {
  /** One partition of one bucket. */
  public static TestTable of(int keyCount, DataType... types) {
    return of(
        List.of(types),
        keyCount,
        Partitioning.NONE,
        List.of(new PartitionBounds.Everything()),
        new Distribution(List.of(), 1));
  }

  public static TestTable of(
      List<DataType> types,
      int keyCount,
      Partitioning partitioning,
      List<PartitionBounds> bounds,
      Distribution distribution) {
    List<ColumnDescriptor> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> new ColumnDescriptor(id(i), "c" + i, types.get(i), true, null, ""))
            .toList();
    List<PartitionDescriptor> partitions = new ArrayList<>();
    for (PartitionBounds partition : bounds) {
      long id = 1000L * (partitions.size() + 1);
      List<Long> tablets =
          LongStream.rangeClosed(id + 1, id + distribution.buckets()).boxed().toList();
      partitions.add(new PartitionDescriptor(id, "p" + id, partition, tablets));
    }
    return new TestTable(
        new TableDescriptor(
            1,
            TableName.internal("db", "t"),
            columns,
            KeyModel.DUPLICATE,
            keyCount,
            partitioning,
            distribution,
            partitions,
            Map.of(),
            ""));
  }

  /** The id of the column at a position. */
  public static int id(int position) {
    return 100 - position;
  }

  public List<List<Literal>> randomRows(int count, Random random) {
    RandomColumns generator = new RandomColumns(random);
    return transpose(
        descriptor.columns().stream().map(c -> generator.column(c.type(), count)).toList());
  }

  /** The rows in batches of uneven sizes. */
  public List<Batch> batches(List<List<Literal>> rows) {
    Random random = new Random(rows.size());
    List<Batch> batches = new ArrayList<>();
    for (int from = 0, to; from < rows.size(); from = to) {
      to = Math.min(rows.size(), from + 1 + random.nextInt(Batch.MAX_ROWS));
      batches.add(batch(rows.subList(from, to), random));
    }
    return batches;
  }

  public Batch batch(List<List<Literal>> rows, Random random) {
    List<Vector> vectors = new ArrayList<>();
    for (List<Literal> column : transpose(rows)) {
      vectors.add(new RandomColumns(random).vector(column.getFirst().type(), column));
    }
    return Batch.of(rows.size(), vectors, new Scratch());
  }

  public List<SegmentRef> load(SegmentStore store, List<List<Literal>> rows) {
    try (LoadWriter writer = new LoadWriter(store, descriptor, new MemoryBudget(1L << 30))) {
      batches(rows).forEach(writer::append);
      return writer.finish();
    }
  }

  public Segment open(SegmentStore store, SegmentRef ref) {
    return new Segment(descriptor, ref, store, new PageCache(64 << 20));
  }

  public List<List<Literal>> read(Split split, int block) {
    List<List<Literal>> columns = new ArrayList<>();
    for (ColumnDescriptor column : descriptor.columns()) {
      Vector values = split.column(column.id()).page(block).read(new Scratch());
      columns.add(RandomColumns.literals(values, column.type()));
    }
    return transpose(columns);
  }

  public List<List<Literal>> read(Split split) {
    return IntStream.range(0, split.blockCount())
        .boxed()
        .flatMap(block -> read(split, block).stream())
        .toList();
  }

  private static List<List<Literal>> transpose(List<List<Literal>> lists) {
    return IntStream.range(0, lists.getFirst().size())
        .mapToObj(i -> lists.stream().map(list -> list.get(i)).toList())
        .toList();
  }
}
