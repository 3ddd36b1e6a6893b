package dev.stele.engine.metadata;

import java.util.List;
import java.util.stream.LongStream;

/** Gives out the ids of databases, tables, partitions and tablets. None is given twice. */
final class ObjectIds {
  private long next;

  ObjectIds(long next) {
    this.next = next;
  }

  long peek() {
    return next;
  }

  long take() {
    return next++;
  }

  List<Long> take(int count) {
    next += count;
    return LongStream.range(next - count, next).boxed().toList();
  }
}
