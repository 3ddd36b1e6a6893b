package dev.stele.engine.storage.segment;

import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.ByteSource;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorHash;

/**
 * A HyperLogLog sketch that counts distinct values to about 2%. The low 11 bits of a value's hash
 * choose a register, which keeps the greatest rank seen: one more than the number of zeros that
 * come next. Not thread-safe.
 *
 * <pre>
 * unsigned  how many registers are not 0
 * then, if fewer than 1,024: for each, an unsigned distance from the one before, and its byte
 * otherwise: a byte for each of the 2,048 registers
 * </pre>
 */
public final class DistinctSketch {
  private static final int INDEX_BITS = 11;
  private static final int REGISTERS = 1 << INDEX_BITS;
  private static final int SPARSE_LIMIT = REGISTERS / 2;
  private static final double BIAS = 0.7213 / (1 + 1.079 / REGISTERS);

  private final byte[] ranks = new byte[REGISTERS];

  static DistinctSketch read(ByteSource in) {
    DistinctSketch sketch = new DistinctSketch();
    int used = in.readCount();
    boolean sparse = used < SPARSE_LIMIT;
    int register = 0;
    for (int i = 0; i < (sparse ? used : REGISTERS); i++) {
      register = sparse ? register + in.readCount() : i;
      sketch.ranks[register] = (byte) in.readByte();
    }
    return sketch;
  }

  public void addAll(DistinctSketch other) {
    for (int register = 0; register < REGISTERS; register++) {
      ranks[register] = (byte) Math.max(ranks[register], other.ranks[register]);
    }
  }

  public long estimate() {
    double sum = 0;
    for (byte rank : ranks) {
      sum += 1.0 / (1L << rank);
    }
    double estimate = BIAS * REGISTERS * REGISTERS / sum;
    int empty = REGISTERS - used();
    // While registers are still empty, their number says more than the ranks do.
    boolean few = empty > 0 && estimate <= 2.5 * REGISTERS;
    return Math.round(few ? REGISTERS * Math.log((double) REGISTERS / empty) : estimate);
  }

  /** Adds the values of a batch-sized vector, other than NULL. */
  void add(Vector values, Scratch scratch) {
    long[] hashes = VectorHash.of(values, scratch);
    boolean[] nulls = values.nulls();
    for (int row = 0, size = values.size(); row < size; row++) {
      int register = (int) hashes[row] & (REGISTERS - 1);
      int rank = Long.numberOfTrailingZeros((hashes[row] >> INDEX_BITS) | (1L << 53)) + 1;
      if (rank > ranks[register] && (nulls == null || !nulls[row])) {
        ranks[register] = (byte) rank;
      }
    }
  }

  void write(ByteSink out) {
    int used = used();
    out.writeUnsigned(used);
    if (used >= SPARSE_LIMIT) {
      out.writeBytes(ranks, 0, REGISTERS);
      return;
    }
    int previous = 0;
    for (int register = 0; register < REGISTERS; register++) {
      if (ranks[register] != 0) {
        out.writeUnsigned(register - previous);
        out.writeByte(ranks[register]);
        previous = register;
      }
    }
  }

  private int used() {
    int used = 0;
    for (byte rank : ranks) {
      used += rank == 0 ? 0 : 1;
    }
    return used;
  }
}
