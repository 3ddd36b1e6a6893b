package dev.stele.engine.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowSorterTest {
  @Test
  void agreesWithAStableComparisonSort() {
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      RandomColumns columns = new RandomColumns(random);
      int size = random.nextInt(seed % 20 == 0 ? 9000 : 300);
      List<RowSorter.Key> keys = new ArrayList<>();
      Comparator<Integer> expected = (_, _) -> 0;
      for (int left = random.nextInt(4); left > 0; left--) {
        DataType type = columns.type();
        List<Literal> values = columns.column(type, size);
        RowSorter.Key key =
            new RowSorter.Key(
                columns.vector(type, values), random.nextBoolean(), random.nextBoolean());
        keys.add(key);
        expected = expected.thenComparing(values::get, comparator(key));
      }

      assertThat(RowSorter.order(keys, size))
          .as("seed %d", seed)
          .isEqualTo(IntStream.range(0, size).boxed().sorted(expected).mapToInt(i -> i).toArray());
    }
  }

  @Test
  void sortsTextThatDiffersOnlyAfterAMegabyte() {
    String shared = "x".repeat(1 << 20);
    VectorBuilder text = VectorBuilder.of(DataType.STRING);
    Stream.of("b", "", "\0", "a", "").forEach(end -> text.append(Literal.of(shared + end)));

    assertThat(RowSorter.ascending(List.of(text.build()), 5)).containsExactly(1, 4, 2, 3, 0);
  }

  private static Comparator<Literal> comparator(RowSorter.Key key) {
    Comparator<Literal> nulls = Comparator.comparing(value -> value.isNull() != key.nullsFirst());
    return nulls.thenComparing(
        key.descending() ? Comparator.<Literal>reverseOrder() : Comparator.<Literal>naturalOrder());
  }
}
