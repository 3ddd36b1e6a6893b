package dev.stele.engine.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicaLayoutTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 8, 10, 16, 32, 100, ReplicaLayout.MAX_SLOTS})
  void backendsGetAboutEqualShares(int slots) {
    for (int backends : List.of(1, 2, 3, 4, 5, 7, 10, 16, 100)) {
      List<List<Long>> rankings = of(backends).rankings(slots);
      for (int replicas = 1; replicas <= Math.min(3, backends); replicas++) {
        double fair = (double) slots * replicas / backends;
        for (long backend = 1; backend <= backends; backend++) {
          assertThat(share(rankings, backend, replicas))
              .as("%d of %d, with %d replicas", backend, backends, replicas)
              .isLessThanOrEqualTo((long) Math.ceil(fair * 1.15) + 1);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8, 32})
  void aBackendThatComesAndGoesLeavesTheOthersInOrder(int slots) {
    List<List<Long>> before = of(5).rankings(slots);
    List<List<Long>> grown = of(6).rankings(slots);
    for (int slot = 0; slot < slots; slot++) {
      List<Long> others = new ArrayList<>(grown.get(slot));
      assertThat(others.remove(Long.valueOf(6))).isTrue();
      assertThat(others).isEqualTo(before.get(slot));
    }
    assertThat(of(6).without(6).rankings(slots)).isEqualTo(before);
  }

  private static ReplicaLayout of(int backends) {
    return new ReplicaLayout(LongStream.rangeClosed(1, backends).boxed().toList());
  }

  private static long share(List<List<Long>> rankings, long backend, int replicas) {
    return IntStream.range(0, rankings.size())
        .filter(slot -> rankings.get(slot).subList(0, replicas).contains(backend))
        .count();
  }
}
