package dev.stele.engine.vector;

/** Copies chosen elements of an array into scratch space. */
public final class Gather {
  private Gather() {}

  public static long[] longs(long[] values, int[] rows, int count, Scratch scratch) {
    long[] out = scratch.longs();
    for (int i = 0; i < count; i++) {
      out[i] = values[rows[i]];
    }
    return out;
  }

  public static int[] ints(int[] values, int[] rows, int count, Scratch scratch) {
    int[] out = scratch.ints();
    for (int i = 0; i < count; i++) {
      out[i] = values[rows[i]];
    }
    return out;
  }

  public static double[] doubles(double[] values, int[] rows, int count, Scratch scratch) {
    double[] out = scratch.doubles();
    for (int i = 0; i < count; i++) {
      out[i] = values[rows[i]];
    }
    return out;
  }
}
