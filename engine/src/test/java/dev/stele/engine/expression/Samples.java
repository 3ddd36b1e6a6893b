package dev.stele.engine.expression;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.cast.Calendar;
import dev.stele.engine.function.cast.ValueRange;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import dev.stele.engine.vector.VectorSource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded values of every type, and columns of them in every form that a vector can take. */
public final class Samples {
  private static final List<DataType> INTEGERS =
      List.of(
          DataType.TINYINT, DataType.SMALLINT, DataType.INT, DataType.BIGINT, DataType.LARGEINT);
  private static final List<String> LETTERS =
      List.of("a", "a", "b", "ab", "Z", " ", "é", "語", "😀", "%", "_", "\\");
  private static final List<Double> ODD_DOUBLES =
      List.of(0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1e30);

  private final Random random;
  private final Scratch scratch = new Scratch();
  private final Scratch.Mark empty = scratch.mark();

  public Samples(long seed) {
    random = new Random(seed);
  }

  public static BigDecimal decimal(Literal value) {
    return new BigDecimal(value.asBigInteger(), value.type().scale());
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public boolean oneIn(int chances) {
    return below(chances) == 0;
  }

  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Scratch space whose arrays hold what earlier tests left in them. */
  public Scratch usedScratch() {
    scratch.release(empty);
    return scratch;
  }

  public DataType exactType() {
    int precision = 1 + below(38);
    return oneIn(2) ? pick(INTEGERS) : DataType.decimal(precision, below(precision + 1));
  }

  public DataType temporalType() {
    return oneIn(2) ? DataType.DATE : DataType.datetime(below(7));
  }

  public String text(int mostLetters) {
    int letters = oneIn(2) ? 6 : LETTERS.size();
    return Stream.generate(() -> LETTERS.get(below(letters)))
        .limit(below(mostLetters + 1))
        .collect(Collectors.joining());
  }

  public Supplier<Literal> texts(int mostLetters) {
    return () -> Literal.of(text(mostLetters));
  }

  /** Integers near zero, and now and then the extremes. */
  public Supplier<Literal> counts(int reach) {
    return () ->
        Literal.of(
            oneIn(40) ? pick(List.of(Long.MIN_VALUE, Long.MAX_VALUE)) : below(2 * reach) - reach);
  }

  /** Values of a type, all small or of any size up to its limits. */
  public Supplier<Literal> values(DataType type) {
    if (type.kind().isText()) {
      return texts(4);
    }
    if (type.kind().isFloatingPoint()) {
      return () -> new Literal(type, oneIn(8) ? pick(ODD_DOUBLES) : (below(4000) - 2000) / 8.0);
    }
    int bits = pick(List.of(3, 20, 31, 63, 64, 128));
    ValueRange range = ValueRange.of(type);
    BigInteger tick = BigInteger.valueOf(type.kind().isTemporal() ? step(type) : 1);
    return () -> {
      BigInteger value = new BigInteger(oneIn(2) ? bits : below(bits + 1), random);
      value = oneIn(2) ? value : value.negate();
      if (bits > 31 && oneIn(20)) {
        return new Literal(type, oneIn(2) ? range.least() : range.most());
      }
      BigInteger limit = value.signum() < 0 ? range.least().abs() : range.most();
      BigInteger count = limit.divide(tick).add(BigInteger.ONE);
      return new Literal(type, value.remainder(count).multiply(tick));
    };
  }

  /** The values as a vector, whose NULL rows keep the values that they hide. */
  public Vector vector(List<Literal> values, boolean[] nulls) {
    DataType type = values.getFirst().type();
    int size = values.size();
    VectorBuilder builder = VectorBuilder.of(type);
    values.forEach(builder::append);
    Vector plain = builder.build().with(size, nulls);
    if (oneIn(2)) {
      return plain;
    }
    if (plain instanceof StringVector) {
      builder.append(Literal.of("an entry that no row uses"));
      int[] codes = IntStream.range(0, size).toArray();
      return new DictionaryVector(size, codes, (StringVector) builder.build(), nulls);
    }
    if (plain instanceof LongVector longs) {
      ValueRange range = ValueRange.of(type);
      return range.most().bitLength() > 63 && oneIn(2)
          ? Int128Vector.widen(longs, new Scratch())
          : new LongVector(size, longs.values(), nulls, range.leastLong(), range.mostLong());
    }
    return plain;
  }

  public VectorSource source(List<Literal> values, boolean[] nulls) {
    Vector vector = vector(values, nulls);
    return oneIn(2) ? vector : Page.of(vector);
  }

  private static long step(DataType temporal) {
    return temporal.equals(DataType.DATE) ? 1 : Calendar.tick(temporal);
  }
}
