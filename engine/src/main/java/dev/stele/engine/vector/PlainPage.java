package dev.stele.engine.vector;

/** A page of values that have no more compact form. */
record PlainPage(Vector vector) implements Page {
  @Override
  public Vector read(Scratch scratch) {
    return vector;
  }

  @Override
  public Vector gather(int[] rows, int count, Scratch scratch) {
    return vector.gather(rows, count, scratch);
  }

  @Override
  public long retainedBytes() {
    return vector.retainedBytes();
  }
}
