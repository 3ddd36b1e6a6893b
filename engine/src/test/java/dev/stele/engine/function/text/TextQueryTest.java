package dev.stele.engine.function.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.expression.Literal;
import dev.stele.engine.function.text.TextAnalysis.Parser;
import dev.stele.engine.function.text.TextQuery.Mode;
import dev.stele.engine.vector.StringVectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextQueryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ENGLISH | ANY    | GET /index.html 404  | INDEX other       | true
          ENGLISH | ANY    | indexes              | index             | false
          UNICODE | ANY    | GET /index.html 404  | index             | false
          UNICODE | ANY    | GET /index.html 404  | index.html        | true
          ENGLISH | ANY    | CAFÉ ouvert          | café              | true
          ENGLISH | ANY    | the end              | the               | false
          ENGLISH | ALL    | one end              | the end           | true
          ENGLISH | ALL    | disk disk            | disk full         | false
          ENGLISH | ALL    | full, the disk       | disk full disk    | true
          ENGLISH | ALL    | anything             | ...               | false
          ENGLISH | PHRASE | anything             | ...               | false
          ENGLISH | PHRASE | file: not found!     | Not found         | true
          ENGLISH | PHRASE | file was found       | not found         | false
          ENGLISH | PHRASE | full disk            | disk full         | false
          ENGLISH | PHRASE | full old disk        | disk full ~1      | true
          ENGLISH | PHRASE | full old disk        | disk full ~1+     | false
          ENGLISH | PHRASE | disk is quite full   | disk full ~1+     | false
          ENGLISH | PHRASE | disk is quite full   | disk full ~2+     | true
          CHINESE | ANY    | 实时分析数据库       | 数据              | true
          CHINESE | ANY    | 数字和根据           | 数据              | false
          CHINESE | ANY    | 一只小猫             | 猫                | true
          CHINESE | ALL    | 用Java写的数据库     | java 数据库       | true
          CHINESE | PHRASE | 实时分析数据库       | 分析数据          | true
          CHINESE | PHRASE | 数据的分析           | 分析数据          | false
          """)
  void matchesWords(Parser parser, Mode mode, String text, String query, boolean expected) {
    assertThat(matches(mode, text, query, new TextAnalysis(parser, true, true)))
        .isEqualTo(expected);
  }

  @Test
  void caseAndStopWordsCanCount() {
    TextAnalysis exact = new TextAnalysis(Parser.ENGLISH, false, false);
    assertThat(matches(Mode.ANY, "Error", "error", exact)).isFalse();
    assertThat(matches(Mode.ANY, "the end", "the", exact)).isTrue();
  }

  @Test
  void aPhraseIsFoundJustWhereSomeWindowHoldsIt() {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      int[] words = random.ints(1 + random.nextInt(3), 0, 2).toArray();
      words[0] = 0;
      int greatest = Arrays.stream(words).max().orElseThrow();
      int[] text = random.ints(random.nextInt(9), -1, greatest + 1).toArray();
      int slop = random.nextInt(3);
      boolean ordered = random.nextBoolean();
      boolean expected = false;
      for (int start = 0; start < text.length; start++) {
        int end = Math.min(text.length, start + words.length + slop);
        expected |= holds(Arrays.copyOfRange(text, start, end), words, ordered);
      }
      assertThat(new Phrase(words, slop, ordered).isIn(text, text.length))
          .as("%s ~%d %s in %s", Arrays.toString(words), slop, ordered, Arrays.toString(text))
          .isEqualTo(expected);
    }
  }

  private static boolean holds(int[] window, int[] words, boolean ordered) {
    List<Integer> left = new ArrayList<>(Arrays.stream(words).boxed().toList());
    for (Integer word : window) {
      if (!ordered || left.indexOf(word) == 0) {
        left.remove(/* element */ word);
      }
    }
    return left.isEmpty();
  }

  private static boolean matches(Mode mode, String text, String query, TextAnalysis analysis) {
    StringVectorBuilder row = new StringVectorBuilder();
    row.append(Literal.of(text));
    return new TextQuery(mode, query, analysis).matches(row.build(), 0);
  }
}
