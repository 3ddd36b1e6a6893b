package dev.stele.history;

/** The number of some rows, and the sum and range of their amounts. */
public record Tally(long rows, long sum, long min, long max) {
  public static final Tally NONE = new Tally(0, 0, Long.MAX_VALUE, Long.MIN_VALUE);

  /** That of so many rows with one amount. */
  public static Tally of(long rows, long amount) {
    return new Tally(rows, rows * amount, amount, amount);
  }

  public Tally plus(Tally other) {
    return new Tally(
        rows + other.rows, sum + other.sum, Math.min(min, other.min), Math.max(max, other.max));
  }

  @Override
  public String toString() {
    return rows == 0 ? "no rows" : "%d rows of %d to %d, in all %d".formatted(rows, min, max, sum);
  }
}
