package dev.stele.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class NamePatternTest {
  @Test
  void agreesWithAPlainRegularExpression() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      String pattern = text("ab%_", random);
      String name = text("ab", random);
      assertThat(NamePattern.of(pattern).test(name))
          .as("%s like %s", name, pattern)
          .isEqualTo(name.matches(pattern.replace("%", ".*").replace('_', '.')));
    }
  }

  @Test
  void otherAndEscapedCharactersMatchOnlyThemselves() {
    assertThat(NamePattern.of("a\\_b.\\%")).accepts("a_b.%").rejects("axb.%", "a_bx%", "a_b.x");
    assertThat(NamePattern.of("_")).accepts("😀").rejects("");
  }

  private static String text(String alphabet, Random random) {
    return random
        .ints(random.nextInt(7), 0, alphabet.length())
        .mapToObj(at -> alphabet.substring(at, at + 1))
        .collect(Collectors.joining());
  }
}
