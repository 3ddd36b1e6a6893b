package dev.stele.engine.load.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.source.Split;
import dev.stele.engine.storage.file.LocalSegmentFiles;
import dev.stele.engine.storage.segment.TestTable;
import dev.stele.engine.storage.tablet.SegmentStore;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.VectorBuilder;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeySweepTest {
  private static final int BLOCKS = 32;

  private final TestTable table = TestTable.of(1, DataType.STRING);
  private int pagesRead;

  /** A prefix of 200 bytes hides the keys from the index, which leaves a binary search. */
  @ParameterizedTest
  @CsvSource({"0, 3", "200, 18"})
  void readsOnlyThePagesThatCanHoldItsKeys(int prefix, int mostPages, @TempDir Path folder)
      throws IOException {
    try (SegmentStore store = new SegmentStore(new LocalSegmentFiles(folder), 0)) {
      List<List<Literal>> rows =
          IntStream.range(0, BLOCKS * Batch.MAX_ROWS)
              .mapToObj(row -> List.of(key(prefix, 2 * row)))
              .toList();
      SegmentRef ref = table.load(store, rows).getFirst();
      EditedSegment segment =
          new EditedSegment(SegmentState.of(ref), counting(table.open(store, ref)));
      VectorBuilder keys = VectorBuilder.of(DataType.STRING);
      IntStream.of(20_000, 20_002, 100_001, 250_000).forEach(n -> keys.append(key(prefix, n)));
      Window window = new Window(new Scratch());

      int[] matches =
          new KeySweep(List.of(segment), table.descriptor().keyColumns())
              .find(List.of(keys.build()), keys.size(), window);

      assertThat(matches).startsWith(0, 1, KeySweep.NOT_FOUND, 2);
      IntStream.range(0, window.size()).forEach(window::end);
      assertThat(segment.ended().toBitmap().toArray()).containsExactly(10_000, 10_001, 125_000);
      assertThat(pagesRead).isBetween(3, mostPages);
      // The window holds no page, and so has to ask for those of its two blocks again.
      pagesRead = 0;
      assertThat(window.columns(table.descriptor().keyColumns()).getFirst().size()).isEqualTo(3);
      assertThat(pagesRead).isEqualTo(2);
    }
  }

  private static Literal key(int prefix, int number) {
    return Literal.of("x".repeat(prefix) + (1_000_000 + number));
  }

  /** A merge asks for a column once for each page that it reads. */
  private Split counting(Split split) {
    return (Split)
        Proxy.newProxyInstance(
            Split.class.getClassLoader(),
            new Class<?>[] {Split.class},
            (_, method, arguments) -> {
              pagesRead += method.getName().equals("column") ? 1 : 0;
              return method.invoke(split, arguments);
            });
  }
}
