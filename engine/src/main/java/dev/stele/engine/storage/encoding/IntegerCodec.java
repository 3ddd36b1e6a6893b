package dev.stele.engine.storage.encoding;

import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;

/**
 * From one to a block of integers, in the encoding that looks smallest; the reader knows how many.
 * Other layouts call this form {@code integers}.
 *
 * <pre>
 * byte  0: {@link BitPackedEncoding}, 1: {@link DeltaEncoding}, 2: {@link RunLengthEncoding}
 * ...   the values
 * </pre>
 */
final class IntegerCodec {
  private static final int BIT_PACKED = 0;
  private static final int DELTA = 1;
  private static final int RUN_LENGTH = 2;

  /** How many leading values must show that steps or runs could pay, before all are looked at. */
  private static final int PROBE = 512;

  private IntegerCodec() {}

  /** Writes every element, NULL or not. The tighter the bounds, the fewer the bytes. */
  static void write(LongVector vector, ByteSink out, Scratch scratch) {
    long[] values = vector.values();
    int size = vector.size();
    int width = BitPackedEncoding.width(vector.max() - vector.min());
    Steps steps = Steps.of(values, Math.min(size, PROBE));
    if (size > PROBE && steps.choose(width) != BIT_PACKED) {
      steps = Steps.of(values, size);
    }
    int encoding = steps.choose(width);
    out.writeByte(encoding);
    switch (encoding) {
      case DELTA -> DeltaEncoding.write(values, size, steps.min(), steps.max(), out, scratch);
      case RUN_LENGTH -> RunLengthEncoding.write(vector, out, scratch);
      default -> BitPackedEncoding.write(values, size, vector.min(), vector.max(), out);
    }
  }

  static void write(int[] values, int size, ByteSink out, Scratch scratch) {
    long[] wide = scratch.longs();
    for (int i = 0; i < size; i++) {
      wide[i] = values[i];
    }
    write(LongVector.of(size, wide, null), out, scratch);
  }

  /** Reads into scratch space. */
  static long[] read(ByteSource in, int size, Scratch scratch) {
    long[] values = scratch.longs();
    int encoding = in.readByte();
    switch (encoding) {
      case BIT_PACKED -> BitPackedEncoding.read(in, size, values);
      case DELTA -> DeltaEncoding.read(in, size, values);
      case RUN_LENGTH -> RunLengthEncoding.read(in, size, values, scratch);
      default -> throw new UnknownEncodingException("integer encoding", RUN_LENGTH, encoding);
    }
    return values;
  }

  /** Fills and returns {@code values}. */
  static int[] readInts(ByteSource in, int size, int[] values, Scratch scratch) {
    long[] wide = read(in, size, scratch);
    for (int i = 0; i < size; i++) {
      values[i] = (int) wide[i];
    }
    return values;
  }

  /** The range of the differences between neighbours, and the number of runs of equal values. */
  private record Steps(int size, long min, long max, int runs) {
    private static final int HEADER_BITS = 48;

    static Steps of(long[] values, int size) {
      long min = Long.MAX_VALUE;
      long max = Long.MIN_VALUE;
      long runs = 1;
      for (int i = 1; i < size; i++) {
        long step = values[i] - values[i - 1];
        min = Math.min(min, step);
        max = Math.max(max, step);
        runs += (step | -step) >>> 63;
      }
      return new Steps(size, min, max, (int) runs);
    }

    int choose(int width) {
      int stepWidth = BitPackedEncoding.width(max - min);
      int packedBits = size * width;
      int deltaBits = size * stepWidth + HEADER_BITS;
      int lengthWidth = BitPackedEncoding.width(size / runs) + 1;
      int runBits = runs * (Math.min(width, stepWidth) + lengthWidth) + HEADER_BITS;
      if (runs * 2 <= size && runBits < Math.min(packedBits, deltaBits)) {
        return RUN_LENGTH;
      }
      return size > 1 && deltaBits < packedBits ? DELTA : BIT_PACKED;
    }
  }
}
