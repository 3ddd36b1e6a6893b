package dev.stele.engine.metadata;

import static java.util.stream.Collectors.joining;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.PartitionBounds;
import dev.stele.api.table.RangeBound;
import java.util.ArrayList;
import java.util.List;

/** Writes a partition's bounds as CREATE TABLE reads them. */
public final class BoundsText {
  private BoundsText() {}

  /** What follows VALUES or VALUES IN; nothing for the partition of an unpartitioned table. */
  public static String of(PartitionBounds bounds) {
    return switch (bounds) {
      case PartitionBounds.Everything _ -> "";
      case PartitionBounds.KeyRange range ->
          "[" + of(range.lower()) + ", " + of(range.upper()) + ")";
      case PartitionBounds.KeyList list ->
          list.keys().stream().map(BoundsText::of).collect(joining(", ", "(", ")"));
    };
  }

  static String of(List<Literal> key) {
    return key.size() == 1 ? key.getFirst().toString() : of(RangeBound.below(key));
  }

  private static String of(RangeBound bound) {
    List<String> values = new ArrayList<>();
    bound.values().forEach(value -> values.add(value.toString()));
    if (bound.maxValue()) {
      values.add("MAXVALUE");
    }
    return values.isEmpty() ? "(MIN_VALUE)" : "(" + String.join(", ", values) + ")";
  }
}
