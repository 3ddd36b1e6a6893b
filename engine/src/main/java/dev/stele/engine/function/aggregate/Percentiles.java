package dev.stele.engine.function.aggregate;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Capacity;
import dev.stele.engine.vector.DoubleVectorBuilder;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.datasketches.tdigest.TDigestDouble;
import org.jspecify.annotations.Nullable;

/**
 * Percentiles, from all of a group's values or, past a limit, from a t-digest of about their size.
 * The arguments are the value, the fraction (a half if absent) and the limit.
 */
final class Percentiles extends Summaries<Percentiles.Sample> {
  private static final int LEAST_LIMIT = 2048;
  private static final int MOST_LIMIT = 10_000;

  /** A digest of this many times fewer centroids takes about as much memory as the values did. */
  private static final int VALUES_PER_CENTROID = 10;

  /**
   * As bytes: the fraction, the limit, the count of values, the values, and then any digest. NaN
   * and the infinities do not enter a digest.
   */
  static final class Sample implements Summary {
    private double fraction = Double.NaN;
    private int limit;
    private double[] values = new double[0];
    private int size;
    private @Nullable TDigestDouble digest;

    @Override
    public byte[] toBytes() {
      byte[] tail = digest == null ? new byte[0] : digest.toByteArray();
      ByteBuffer out =
          ByteBuffer.allocate(Capacity.grow(0, (size + 2L) * Double.BYTES + tail.length));
      out.putDouble(fraction).putInt(limit).putInt(size).asDoubleBuffer().put(values, 0, size);
      return out.put(out.capacity() - tail.length, tail).array();
    }

    @Override
    public void merge(ByteBuffer other) {
      ask(other.getDouble(), other.getInt());
      for (int left = other.getInt(); left > 0; left--) {
        add(other.getDouble());
      }
      if (other.hasRemaining()) {
        digested().merge(TDigestDouble.heapify(MemorySegment.ofBuffer(other)));
      }
    }

    @Override
    public long retainedBytes() {
      return (long) (digest == null ? values.length : limit) * Double.BYTES;
    }

    void ask(double wanted, int mostValues) {
      if (wanted == fraction) {
        return;
      }
      if (!(wanted >= 0 && wanted <= 1)) {
        throw new SteleException(
            ErrorCode.INVALID_ARGUMENT,
            "A percentile's fraction must be from 0 to 1, but is " + wanted);
      }
      if (!Double.isNaN(fraction)) {
        throw new SteleException(
            ErrorCode.INVALID_ARGUMENT,
            "A percentile's fraction must be the same in all rows of a group");
      }
      fraction = wanted;
      limit = mostValues;
    }

    void add(double value) {
      if (digest == null && size < limit) {
        if (size == values.length) {
          values = Arrays.copyOf(values, Capacity.grow(size, size + 1L));
        }
        values[size++] = value;
      } else if (Double.isFinite(value)) {
        digested().update(value);
      }
    }

    double result() {
      if (digest != null) {
        return digest.isEmpty() ? Double.NaN : digest.getQuantile(fraction);
      }
      double position = fraction * (size - 1);
      double below = Ranks.select(values, 0, size, (int) position);
      int next = (int) Math.ceil(position);
      double above = next == (int) position ? below : Ranks.select(values, next, size, next);
      double weight = position - (int) position;
      return weight == 0 || below == above ? below : below * (1 - weight) + above * weight;
    }

    private TDigestDouble digested() {
      if (digest == null) {
        digest = new TDigestDouble((short) (limit / VALUES_PER_CENTROID));
        Arrays.stream(values, 0, size).filter(Double::isFinite).forEach(digest::update);
        values = new double[0];
        size = 0;
      }
      return digest;
    }
  }

  private final List<DataType> types;
  private final boolean exact;

  Percentiles(List<DataType> types, boolean exact) {
    super(DataType.DOUBLE);
    this.types = types;
    this.exact = exact;
  }

  @Override
  Sample create() {
    return new Sample();
  }

  @Override
  RowAdder<Sample> adder(List<Vector> arguments, Scratch scratch) {
    double[][] columns = new double[arguments.size()][];
    Arrays.setAll(columns, i -> Slots.doubles(arguments.get(i), types.get(i), scratch));
    return (sample, row) -> {
      sample.ask(
          columns.length > 1 ? columns[1][row] : 0.5,
          limit(columns.length > 2 ? columns[2][row] : MOST_LIMIT));
      sample.add(columns[0][row]);
    };
  }

  @Override
  void appendResult(@Nullable Sample sample, VectorBuilder out) {
    if (sample == null) {
      out.appendNull();
    } else {
      ((DoubleVectorBuilder) out).appendDouble(sample.result());
    }
  }

  private int limit(double asked) {
    if (exact) {
      return Integer.MAX_VALUE;
    }
    return asked >= LEAST_LIMIT && asked <= MOST_LIMIT ? (int) asked : MOST_LIMIT;
  }
}
