package dev.stele.engine.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.metadata.Standing.Phase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LabelsTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  @TempDir Path folder;

  private record Kept(Standing standing, long since) {}

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void agreesWithAMapThroughAgeingAndRestores(int seed) throws IOException {
    Random random = new Random(seed);
    Labels labels = new Labels(folder);
    Map<Transaction.Key, Kept> model = new HashMap<>();
    long age = 0;
    for (int round = 0; round < 30; round++) {
      long next = age + random.nextInt(1, 20) * HOUR;
      List<Transaction.Key> probes = new ArrayList<>();
      for (int i = random.nextInt(6000); i > 0; i--) {
        Standing standing =
            new Standing(
                random.nextLong(),
                i,
                List.of(Phase.values()).get(random.nextInt(2, 5)),
                -i,
                3L * i);
        Transaction.Key key = randomKey(random);
        labels.add(key, standing);
        model.put(key, new Kept(standing, next));
        probes.add(key);
      }
      labels = random.nextInt(4) == 0 ? copy(labels) : labels;
      labels.age(next);
      labels.age(age);
      model.values().removeIf(kept -> next - kept.since() >= 72 * HOUR);
      age = next;
      for (int i = 0; i < 2000; i++) {
        probes.add(randomKey(random));
      }
      for (Transaction.Key key : probes) {
        assertThat(labels.find(key))
            .isEqualTo(Optional.ofNullable(model.get(key)).map(Kept::standing));
      }
    }
    labels.age(age + 72 * HOUR);
    assertThat(labels.age()).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void keepsLabelsApartFromIdsAndWorksWithoutItsFolder() throws IOException {
    Labels labels = new Labels(folder.resolve("missing"));
    for (int id = 0; id < 40_000; id++) {
      labels.add(new Standing(id, 7, Phase.TIMED_OUT, 0, 0));
    }
    assertThat(labels.find(39_999)).contains(new Standing(39_999, 7, Phase.TIMED_OUT, 0, 0));
    assertThat(copy(labels).find(0)).isPresent();
    assertThat(labels.find(new Transaction.Key(1, "5"))).isEmpty();
  }

  private static Transaction.Key randomKey(Random random) {
    return new Transaction.Key(random.nextInt(2), "label" + random.nextInt(30_000));
  }

  private Labels copy(Labels labels) throws IOException {
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    labels.save(new DataOutputStream(saved));
    return Labels.restore(
        new DataInputStream(new ByteArrayInputStream(saved.toByteArray())), folder);
  }
}
