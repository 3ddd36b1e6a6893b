package dev.stele.engine.function.scalar;

import static dev.stele.engine.function.scalar.ScalarFunction.strict;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.cast.Utf8;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.util.List;

/** Functions that measure text or look for something in it. */
public final class TextSearchFunctions {
  private static final String DEFAULT_ESCAPE = "\\";

  private TextSearchFunctions() {}

  public static List<ScalarFunction> all() {
    return List.of(
        measure("length", TextSearchFunctions::length).alias("octet_length"),
        measure("char_length", TextSearchFunctions::characters).alias("character_length"),
        measure("ascii", TextSearchFunctions::firstByte),
        strict(Operators.LIKE, 2, 3, TextSearchFunctions::typeTest, TextSearchFunctions::bindLike),
        affix("starts_with", false),
        affix("ends_with", true),
        strict("instr", 2, 2, TextSearchFunctions::typeSearch, _ -> in -> locate(in, 0, 1))
            .alias("strpos"),
        strict("locate", 2, 3, TextSearchFunctions::typeSearch, _ -> in -> locate(in, 1, 0))
            .alias("position"));
  }

  private static ScalarFunction measure(String name, Kernel kernel) {
    return strict(name, 1, 1, f -> f.callEach(DataType.INT, f::text), _ -> kernel);
  }

  private static ScalarFunction affix(String name, boolean atEnd) {
    Condition test = (in, out) -> selectAffix(in, atEnd, out);
    return strict(name, 2, 2, TextSearchFunctions::typeTest, _ -> test);
  }

  private static Expression typeTest(Invocation f) {
    return f.callEach(DataType.BOOLEAN, f::text);
  }

  private static Expression typeSearch(Invocation f) {
    return f.callEach(DataType.INT, i -> i < 2 ? f.text(i) : f.integer(i));
  }

  private static Vector length(Arguments in) {
    int[] lengths = in.text(0).lengths();
    long[] out = in.scratch().longs();
    for (int i = 0; i < in.size(); i++) {
      out[i] = lengths[i];
    }
    return in.result(out);
  }

  private static Vector characters(Arguments in) {
    StringVector text = in.text(0);
    long[] out = in.scratch().longs();
    for (int i = 0; i < in.size(); i++) {
      out[i] = Utf8.countCharacters(text.bytes(), text.starts()[i], text.lengths()[i]);
    }
    return in.result(out);
  }

  private static Vector firstByte(Arguments in) {
    StringVector text = in.text(0);
    long[] out = in.scratch().longs();
    for (int i = 0; i < in.size(); i++) {
      out[i] = text.lengths()[i] == 0 ? 0 : text.bytes()[text.starts()[i]] & 0xFF;
    }
    return in.result(out);
  }

  private static Condition bindLike(Call call) {
    Expression escape = call.arguments().size() > 2 ? call.argument(2) : Literal.of(DEFAULT_ESCAPE);
    if (call.argument(1) instanceof Literal pattern && escape instanceof Literal character) {
      LikePattern compiled = new LikePattern(pattern.asString(), character.asString());
      return (Condition.Unary) (in, out) -> compiled.select(in.text(0), out);
    }
    return TextSearchFunctions::selectLikeEachRow;
  }

  private static int selectLikeEachRow(Arguments in, int[] out) {
    StringVector text = in.text(0);
    int count = 0;
    for (int row = 0; row < in.size(); row++) {
      if (!in.isNull(row)) {
        String escape = in.count() > 2 ? string(in.get(2), row) : DEFAULT_ESCAPE;
        out[count] = row;
        count += new LikePattern(string(in.get(1), row), escape).matches(text, row) ? 1 : 0;
      }
    }
    return count;
  }

  private static String string(Vector text, int row) {
    return text.literal(row, DataType.STRING).asString();
  }

  private static int selectAffix(Arguments in, boolean atEnd, int[] out) {
    StringVector text = in.text(0);
    StringVector affixes = in.text(1);
    int count = 0;
    for (int i = 0; i < in.size(); i++) {
      int spare = text.lengths()[i] - affixes.lengths()[i];
      int at = text.starts()[i] + (atEnd ? spare : 0);
      out[count] = i;
      count += spare >= 0 && ByteSearch.isAt(text.bytes(), at, affixes, i) ? 1 : 0;
    }
    return count;
  }

  private static Vector locate(Arguments in, int textIndex, int needleIndex) {
    StringVector text = in.text(textIndex);
    StringVector needles = in.text(needleIndex);
    byte[] bytes = text.bytes();
    long[] out = in.scratch().longs();
    for (int i = 0; i < in.size(); i++) {
      long first = in.count() > 2 ? in.longs(2)[i] : 1;
      int start = text.starts()[i];
      int end = start + text.lengths()[i];
      int found =
          first < 1
              ? -1
              : ByteSearch.indexOf(bytes, Utf8.skip(bytes, start, end, first - 1), end, needles, i);
      int position = found < 0 ? 0 : Utf8.countCharacters(bytes, start, found - start) + 1;
      out[i] = position < first ? 0 : position;
    }
    return in.result(out);
  }
}
