package dev.stele.engine.storage.encoding;

import dev.stele.engine.vector.Scratch;

/**
 * Integers as the steps between them, which wrap around at 64 bits.
 *
 * <pre>
 * signed      the first value
 * bit-packed  each later value minus the one before it
 * </pre>
 */
final class DeltaEncoding {
  private DeltaEncoding() {}

  static void write(
      long[] values, int size, long minStep, long maxStep, ByteSink out, Scratch scratch) {
    long[] steps = scratch.longs();
    for (int i = 1; i < size; i++) {
      steps[i - 1] = values[i] - values[i - 1];
    }
    out.writeSigned(values[0]);
    BitPackedEncoding.write(steps, size - 1, minStep, maxStep, out);
  }

  static void read(ByteSource in, int size, long[] out) {
    long value = in.readSigned();
    BitPackedEncoding.read(in, size - 1, out);
    for (int i = 0; i < size; i++) {
      long step = out[i];
      out[i] = value;
      value += step;
    }
  }
}
