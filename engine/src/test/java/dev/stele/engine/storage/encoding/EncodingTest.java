package dev.stele.engine.storage.encoding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.RandomColumns;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.StringVectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EncodingTest {
  private static final int ROWS = Batch.MAX_ROWS;

  private final Random random = new Random(1);

  @Test
  void everyIntegerEncodingRoundTripsAtEveryWidth() {
    for (int round = 0; round < 1300; round++) {
      int width = 1 + round % 64;
      int size = 2 + random.nextInt(round % 13 == 0 ? ROWS - 1 : 70);
      long base = random.nextBoolean() ? random.nextLong() : Long.MIN_VALUE;
      long factor = random.nextBoolean() ? 1 : random.nextLong() >>> random.nextInt(64);
      long[] values = random.longs(size).map(bits -> base + factor * (bits >>> -width)).toArray();
      LongVector vector = LongVector.of(size, values, null);
      long[] steps = IntStream.range(1, size).mapToLong(i -> values[i] - values[i - 1]).toArray();
      LongVector stepRange = LongVector.of(size - 1, steps, null);

      ByteSink out = new ByteSink();
      DeltaEncoding.write(values, size, stepRange.min(), stepRange.max(), out, new Scratch());
      RunLengthEncoding.write(vector, out, new Scratch());
      BitPackedEncoding.write(values, size, vector.min(), vector.max(), out);
      ByteSource in = exactly(out);
      long[][] read = new long[3][size];
      DeltaEncoding.read(in, size, read[0]);
      RunLengthEncoding.read(in, size, read[1], new Scratch());
      BitPackedEncoding.read(in, size, read[2]);

      assertThat(read).as("round %d", round).isDeepEqualTo(new long[][] {values, values, values});
    }
  }

  @Test
  void integersTakeTheBitsThatTheirShapeNeeds() {
    assertThat(bitsPerValue(_ -> Long.MIN_VALUE)).isLessThan(0.05);
    assertThat(bitsPerValue(row -> 1_000_000L + row * 977L)).isLessThan(0.05);
    assertThat(bitsPerValue(row -> row / 512 % 2 * 1_000_003L + row / 1024)).isLessThan(0.2);
    assertThat(bitsPerValue(row -> row * 1000L + random.nextInt(4))).isBetween(3.0, 3.05);
    assertThat(bitsPerValue(_ -> 7 + random.nextInt(16) * 300L)).isBetween(4.0, 4.05);
    assertThat(bitsPerValue(_ -> random.nextLong())).isBetween(64.0, 64.05);
  }

  @Test
  void symbolsTrainedOnAnyTextEncodeAnyOther() {
    RandomColumns columns = new RandomColumns(random);
    for (int round = 0; round < 30; round++) {
      List<Literal> trained = columns.column(DataType.STRING, 600);
      List<Literal> other = columns.column(DataType.STRING, 600);
      StringVector sample = text(600, row -> trained.get(row).text());
      for (Symbols symbols : List.of(FsstSymbols.train(sample, 1), WordSymbols.train(sample, 1))) {
        ratioOfRoundTrip(sample, symbols);
        ratioOfRoundTrip(text(600, row -> other.get(row).text()), symbols);
      }
    }
  }

  @Test
  void wordsAreEscapedOnceTheLexiconIsFull() {
    Symbols symbols = WordSymbols.train(text(1, _ -> "a b"), 1);
    StringVector unique = text(ROWS, row -> "a%1$d b%1$d c%1$d d%1$d ".formatted(row));

    ratioOfRoundTrip(unique, symbols);

    assertThat(symbols.lexicon().size()).isBetween(ROWS, 4 * ROWS - 1);
  }

  @Test
  void textGetsTheSymbolsThatSuitIt() {
    RandomColumns columns = new RandomColumns(random);
    StringVector prose = text(ROWS, _ -> columns.sentence());
    StringVector links = text(ROWS, _ -> "https://example.com/items/" + random.nextInt());

    assertThat(Symbols.choose(prose)).isInstanceOf(WordSymbols.class);
    assertThat(ratioOfRoundTrip(prose, Symbols.choose(prose))).isLessThan(0.25);
    assertThat(Symbols.choose(links)).isInstanceOf(FsstSymbols.class);
    assertThat(ratioOfRoundTrip(links, Symbols.choose(links))).isLessThan(0.35);
    assertThat(Symbols.choose(text(3, _ -> "too little to train on"))).isNull();
  }

  @Test
  void pagesAreCompressedOnlyWhereItPays() {
    byte[] noise = new byte[20_000];
    random.nextBytes(noise);

    assertThat(storedSize(noise)).isEqualTo(noise.length + 1);
    assertThat(storedSize(Arrays.copyOf(Arrays.copyOf(noise, 100), 20_000))).isLessThan(300);
  }

  @Test
  void anUnknownEncodingIsNotGuessedAt() {
    assertThatThrownBy(() -> IntegerCodec.read(new ByteSource(new byte[] {9}, 0), 1, new Scratch()))
        .isInstanceOf(UnknownEncodingException.class)
        .hasMessage("expected integer encoding 0 to 2, but found 9");
  }

  private static double bitsPerValue(IntToLongFunction generator) {
    long[] values = IntStream.range(0, ROWS).mapToLong(generator).toArray();
    ByteSink out = new ByteSink();
    IntegerCodec.write(LongVector.of(ROWS, values, null), out, new Scratch());
    assertThat(IntegerCodec.read(exactly(out), ROWS, new Scratch())).isEqualTo(values);
    return out.size() * 8.0 / ROWS;
  }

  private static double ratioOfRoundTrip(StringVector text, Symbols symbols) {
    ByteSink page = new ByteSink();
    SymbolEncoding.write(text, symbols, page, new Scratch());
    ByteSink lexicon = new ByteSink();
    Lexicon.write(symbols.lexicon(), lexicon);
    StringVector read =
        SymbolEncoding.read(
            exactly(page), text.size(), Lexicon.read(exactly(lexicon)), new Scratch());
    assertThat(RandomColumns.literals(read, DataType.STRING))
        .isEqualTo(RandomColumns.literals(text, DataType.STRING));
    return (double) page.size() / PlainTextEncoding.totalLength(text);
  }

  private static int storedSize(byte[] content) {
    ByteSink page = new ByteSink();
    page.writeBytes(content, 0, content.length);
    ByteSink out = new ByteSink();
    new PageCompressor().write(page, out);
    ByteSource in = PageCompressor.read(Arrays.copyOf(out.array(), out.size()));
    assertThat(Arrays.copyOfRange(in.array(), in.skip(0), in.array().length)).isEqualTo(content);
    return out.size();
  }

  private static StringVector text(int size, IntFunction<String> generator) {
    StringVectorBuilder builder = new StringVectorBuilder();
    IntStream.range(0, size).forEach(row -> builder.append(Literal.of(generator.apply(row))));
    return builder.build();
  }

  /** A reader with no spare byte after the last, as when a page comes from a file. */
  private static ByteSource exactly(ByteSink written) {
    return new ByteSource(Arrays.copyOf(written.array(), written.size()), 0);
  }
}
