package dev.stele.engine.storage.tablet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TestSnapshots;
import dev.stele.engine.source.ColumnStatistics;
import dev.stele.engine.source.LiveSplit;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.source.ZoneMap;
import dev.stele.engine.storage.file.LocalSegmentFiles;
import dev.stele.engine.storage.segment.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentStoreTest {
  private final TestTable table = TestTable.of(1, DataType.BIGINT, DataType.STRING);
  private final TableDescriptor descriptor = table.descriptor();
  private final long tablet = descriptor.partitions().getFirst().tabletIds().getFirst();

  @TempDir Path folder;
  private SegmentStore store;
  private Snapshot snapshot = TestSnapshots.next(Snapshot.EMPTY, descriptor, List.of());

  @BeforeEach
  void open() throws IOException {
    store = new SegmentStore(new LocalSegmentFiles(folder), 1 << 20);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void statisticsMergeAcrossLoads() {
    assertThat(source(snapshot).statistics(TestTable.id(0)))
        .isEqualTo(new ColumnStatistics(ZoneMap.EMPTY, 0, 0));
    commit(rows(0, 20));
    assertThat(source(snapshot).statistics(TestTable.id(0)).distinctCount()).isEqualTo(20);
    commit(rows(0, 60_000));
    commit(rows(40_000, 100_000));

    TableSource source = source(snapshot);
    ColumnStatistics numbers = source.statistics(TestTable.id(0));
    assertThat(source.rowCount()).isEqualTo(120_020);
    assertThat(numbers.distinctCount()).isCloseTo(100_000, withinPercentage(5));
    assertThat(numbers.range())
        .isEqualTo(new ZoneMap(Literal.of(0), Literal.of(99_999), false, true));
    assertThat(source.statistics(TestTable.id(1)))
        .isEqualTo(
            new ColumnStatistics(
                new ZoneMap(Literal.of("v1"), Literal.of("v9"), true, true), 12_002, 9));
    assertThat(source(snapshot).statistics(TestTable.id(0))).isSameAs(numbers);
  }

  @Test
  void eachSnapshotSeesItsOwnSegmentsAndSharesThemWithOthers() {
    commit(rows(0, 5));
    Snapshot older = snapshot;
    commit(rows(5, 9));
    TableSource newer = source(snapshot);

    assertThat(newer.statistics(TestTable.id(0)).distinctCount()).isEqualTo(9);
    assertThat(source(older).statistics(TestTable.id(0)).distinctCount()).isEqualTo(5);
    assertThat(source(older).splits(tablet)).containsExactly(newer.splits(tablet).getFirst());
    assertThat(source(snapshot)).isSameAs(newer);
  }

  @Test
  void aSegmentStaysOpenWhenThoseBeforeItGo() {
    commit(rows(0, 5));
    commit(rows(5, 9));
    LiveSplit second = source(snapshot).splits(tablet).getLast();
    snapshot = TestSnapshots.next(snapshot, descriptor, snapshot.segments().skip(1).toList());

    assertThat(source(snapshot).splits(tablet)).containsExactly(second);
    assertThat(source(snapshot).statistics(TestTable.id(0)).distinctCount()).isEqualTo(4);
  }

  private void commit(List<List<Literal>> rows) {
    List<SegmentRef> all =
        Stream.concat(snapshot.segments(), table.load(store, rows).stream()).toList();
    snapshot = TestSnapshots.next(snapshot, descriptor, all);
  }

  private TableSource source(Snapshot at) {
    return store.at(at).table(descriptor.name());
  }

  private static List<List<Literal>> rows(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(
            i ->
                List.of(
                    Literal.of(i), new Literal(DataType.STRING, i % 10 == 0 ? null : "v" + i % 10)))
        .toList();
  }
}
