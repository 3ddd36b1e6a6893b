package dev.stele.engine.storage.index;

import dev.stele.engine.vector.Capacity;
import java.util.Arrays;

/** Collects the terms of one row after another, and turns them into the rows of each term. */
final class Occurrences {
  private final int[] rowEnds;
  private int[] terms;
  private int size;
  private int rowCount;

  /** Each term's rows, ascending and without repeats, as a slice of one array. */
  static final class ByTerm {
    private final int[] rows;
    private final int[] starts;
    private final int[] ends;

    private ByTerm(int[] rows, int[] starts, int[] ends) {
      this.rows = rows;
      this.starts = starts;
      this.ends = ends;
    }

    int[] rows() {
      return rows;
    }

    int start(int term) {
      return starts[term];
    }

    int end(int term) {
      return ends[term];
    }
  }

  Occurrences(int rows) {
    this.rowEnds = new int[rows];
    this.terms = new int[rows];
  }

  /** Adds a term, which may repeat, to the current row. */
  void add(int term) {
    if (size == terms.length) {
      terms = Arrays.copyOf(terms, Capacity.grow(size, size + 1L));
    }
    terms[size++] = term;
  }

  void endRow() {
    rowEnds[rowCount++] = size;
  }

  ByTerm invert(int termCount) {
    int[] starts = new int[termCount + 1];
    for (int i = 0; i < size; i++) {
      starts[terms[i] + 1]++;
    }
    for (int term = 0; term < termCount; term++) {
      starts[term + 1] += starts[term];
    }
    int[] ends = starts.clone();
    int[] rows = new int[size];
    for (int row = 0, i = 0; row < rowCount; row++) {
      for (; i < rowEnds[row]; i++) {
        int term = terms[i];
        if (ends[term] == starts[term] || rows[ends[term] - 1] != row) {
          rows[ends[term]++] = row;
        }
      }
    }
    return new ByTerm(rows, starts, ends);
  }
}
