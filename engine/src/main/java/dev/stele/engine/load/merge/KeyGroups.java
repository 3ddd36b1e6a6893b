package dev.stele.engine.load.merge;

import dev.stele.engine.vector.Batch;
import java.util.Arrays;

/** Up to a batch of groups, each of the rows of a window that share a key, oldest first. */
final class KeyGroups {
  private final int[] ends = new int[Batch.MAX_ROWS];
  private int[] members = new int[Batch.MAX_ROWS];
  private int count;
  private int size;

  /** Adds a row to the group that is being made. */
  void addRow(int row) {
    if (size == members.length) {
      members = Arrays.copyOf(members, 2 * size);
    }
    members[size++] = row;
  }

  void endGroup() {
    ends[count++] = size;
  }

  void clear() {
    count = 0;
    size = 0;
  }

  int count() {
    return count;
  }

  boolean isFull() {
    return count == ends.length;
  }

  /** How many rows all groups have together. */
  int size() {
    return size;
  }

  /** The window's row at a position, which runs through group after group. */
  int member(int position) {
    return members[position];
  }

  int start(int group) {
    return group == 0 ? 0 : ends[group - 1];
  }

  int end(int group) {
    return ends[group];
  }
}
