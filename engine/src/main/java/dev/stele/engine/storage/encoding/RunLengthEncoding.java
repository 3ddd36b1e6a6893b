package dev.stele.engine.storage.encoding;

import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import java.util.Arrays;

/**
 * Integers as runs of equal values.
 *
 * <pre>
 * unsigned  the number of runs
 * integers  the value of each run
 * integers  the length of each run
 * </pre>
 */
final class RunLengthEncoding {
  private RunLengthEncoding() {}

  static void write(LongVector vector, ByteSink out, Scratch scratch) {
    long[] values = vector.values();
    long[] runValues = scratch.longs();
    long[] lengths = scratch.longs();
    int run = 0;
    long previous = values[0];
    for (int i = 0; i < vector.size(); i++) {
      run += values[i] == previous ? 0 : 1;
      previous = values[i];
      runValues[run] = previous;
      lengths[run] = i + 1L;
    }
    // So far each length holds the end of its run.
    for (int i = run; i > 0; i--) {
      lengths[i] -= lengths[i - 1];
    }
    int runs = run + 1;
    out.writeUnsigned(runs);
    IntegerCodec.write(
        new LongVector(runs, runValues, null, vector.min(), vector.max()), out, scratch);
    IntegerCodec.write(LongVector.of(runs, lengths, null), out, scratch);
  }

  static void read(ByteSource in, int size, long[] out, Scratch scratch) {
    int runs = in.readCount();
    long[] runValues = IntegerCodec.read(in, runs, scratch);
    long[] lengths = IntegerCodec.read(in, runs, scratch);
    // Marking where runs start and then summing avoids a hard-to-predict loop for each run.
    Arrays.fill(out, 0, size, 0);
    int start = 0;
    for (int run = 1; run < runs; run++) {
      start += (int) lengths[run - 1];
      out[start] = runValues[run] - runValues[run - 1];
    }
    long value = runValues[0];
    for (int i = 0; i < size; i++) {
      value += out[i];
      out[i] = value;
    }
  }
}
