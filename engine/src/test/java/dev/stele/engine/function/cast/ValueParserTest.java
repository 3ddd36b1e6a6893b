package dev.stele.engine.function.cast;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.expression.Samples;
import dev.stele.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ValueParserTest {
  private static final DataType MONEY = DataType.decimal(9, 2);

  private final Samples samples = new Samples(4);

  @Test
  void readsTheDocumentedForms() {
    reads(DataType.BOOLEAN, "true", "TRUE", "t", " 1 ");
    reads(DataType.INT, "1500", "+1500", " 1500\t", "001500", "1500.00", "1.5e3", "15000E-1");
    reads(MONEY, "-0.50", "-.5", "-0.500000", "-5e-1");
    reads(MONEY, "0.00", "-0", "0.", "0e99999999999", "0e-99999999999");
    reads(DataType.DOUBLE, "-Infinity", "-inf");
    reads(DataType.DOUBLE, "NaN", "nan");
    reads(DataType.DATE, "2024-01-31", "2024/1/31", "20240131", "2024-01-31 00:00:00.000");
    reads(DataType.datetime(0), "2024-01-31 08:30:00", "2024-01-31T8:30", "20240131083000");
    reads(DataType.datetime(3), "2024-01-31 08:30:00.250", "2024-01-31 08:30:00.25000000000");
  }

  @Test
  void refusesWhatItWouldHaveToGuessOrChange() {
    refuses(DataType.BOOLEAN, "", "2", "maybe");
    refuses(DataType.INT, "", " ", "-", "--1", "1 2", "1,000", "0x10", "1.5", "1e", "2147483648");
    refuses(DataType.LARGEINT, "170141183460469231731687303715884105728", "1e99999999999");
    refuses(MONEY, ".", "1.234", "10000000.00", "1.2.3", "1.-5", "NaN", "1e-99999999999");
    refuses(DataType.DOUBLE, "", "1e999", "1d", "0x1p3", "infinite");
    refuses(DataType.FLOAT, "1e39");
    refuses(DataType.DATE, "", "2023-02-29", "1900-02-29", "2024-13-01", "0000-00-00", "24-01-31");
    refuses(DataType.DATE, "01/02/2024", "10000-01-01", "2024-01-31 00:00:01", "2024-01-311");
    refuses(DataType.datetime(0), "2024-01-31 24:00:00", "2024-01-31 23:59:60");
    refuses(DataType.datetime(6), "2024-01-31 08:30:00Z", "2024-01-31 08:30:00.1234567");
    refuses(DataType.varchar(3), "abcd", "éé");
  }

  /** A leading space turns the fast paths away, and means nothing to the general ones. */
  @Test
  void fastPathsAgreeWithTheGeneralOnesOnDamagedText() {
    List<DataType> types =
        List.of(DataType.INT, DataType.BIGINT, MONEY, DataType.DATE, DataType.datetime(0));
    for (int round = 0; round < 30_000; round++) {
      DataType type = samples.oneIn(4) ? samples.exactType() : samples.pick(types);
      StringBuilder text = new StringBuilder(samples.values(type).get().text());
      int at = samples.below(text.length());
      String damage = samples.pick(List.of("", "0", "3", "9", ".", "-", ":", "/", ",", "é", "%"));
      text.replace(at, at + samples.below(2), damage);
      assertThat(parse(type, text.toString().getBytes(UTF_8)))
          .as("%s as %s", text, type)
          .isEqualTo(parse(type, (" " + text).getBytes(UTF_8)));
    }
  }

  @Test
  void textIsValidExactlyWhenTheJdkDecodesItUnchanged() {
    List<Integer> edges =
        List.of(
            0x41, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC2, 0xDF, 0xE0, 0xED, 0xEF,
            0xF0, 0xF4, 0xF5, 0xFF);
    for (int round = 0; round < 30_000; round++) {
      byte[] bytes = new byte[4 + samples.below(20)];
      int at = samples.below(bytes.length);
      int end = Math.min(bytes.length, at + samples.below(5));
      for (int i = at; i < end; i++) {
        bytes[i] = samples.pick(edges).byteValue();
      }
      boolean valid = Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
      assertThat(parse(DataType.STRING, bytes).isPresent()).isEqualTo(valid);
    }
  }

  @Test
  void errorsNameTheValueAndTheCause() {
    assertThatThrownBy(() -> ValueParser.parse("2023-02-29", DataType.DATE))
        .hasMessage("Cannot convert '2023-02-29' to DATE: there is no such date");
    assertThatThrownBy(() -> ValueParser.parse("éé", DataType.varchar(3)))
        .hasMessage("Cannot convert 'éé' to VARCHAR(3): it is too long, at 4 bytes of UTF-8");
    byte[] latin1 = {'c', 'a', 'f', (byte) 0xE9};
    VectorBuilder out = VectorBuilder.of(DataType.STRING);
    assertThatThrownBy(() -> ValueParser.of(DataType.STRING).parse(latin1, 0, 4, out))
        .hasMessageContaining("byte 4 (0xE9) is not valid UTF-8");
  }

  private static void reads(DataType type, String canonical, String... others) {
    assertThat(parse(type, canonical.getBytes(UTF_8)).map(Literal::text)).contains(canonical);
    for (String text : others) {
      assertThat(parse(type, text.getBytes(UTF_8)).map(Literal::text)).as(text).contains(canonical);
    }
  }

  private static void refuses(DataType type, String... texts) {
    for (String text : texts) {
      assertThat(parse(type, text.getBytes(UTF_8))).as(text).isEmpty();
    }
  }

  /** Parses the bytes from among digits, which a parser must not take for part of them. */
  private static Optional<Literal> parse(DataType type, byte[] field) {
    byte[] line = new byte[field.length + 20];
    Arrays.fill(line, (byte) '7');
    System.arraycopy(field, 0, line, 3, field.length);
    VectorBuilder out = VectorBuilder.of(type);
    try {
      ValueParser.of(type).parse(line, 3, field.length, out);
      return Optional.of(out.build().literal(0, type));
    } catch (CastException _) {
      return Optional.empty();
    }
  }
}
