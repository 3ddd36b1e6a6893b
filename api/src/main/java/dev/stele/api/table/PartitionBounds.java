package dev.stele.api.table;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stele.api.expression.Literal;
import java.util.List;

/** The keys that a partition holds. A key has one value for each partition column. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(PartitionBounds.Everything.class),
  @JsonSubTypes.Type(PartitionBounds.KeyRange.class),
  @JsonSubTypes.Type(PartitionBounds.KeyList.class)
})
public sealed interface PartitionBounds {
  boolean contains(List<Literal> key);

  /** Whether some key is in both these bounds and others of the same table. */
  boolean overlaps(PartitionBounds other);

  /** The one partition of an unpartitioned table. */
  record Everything() implements PartitionBounds {
    @Override
    public boolean contains(List<Literal> key) {
      return true;
    }

    @Override
    public boolean overlaps(PartitionBounds other) {
      return true;
    }
  }

  /** Keys from {@code lower}, included, up to {@code upper}, excluded. */
  record KeyRange(RangeBound lower, RangeBound upper) implements PartitionBounds {
    @Override
    public boolean contains(List<Literal> key) {
      RangeBound point = RangeBound.below(key);
      return lower.compareTo(point) <= 0 && point.compareTo(upper) < 0;
    }

    @Override
    public boolean overlaps(PartitionBounds other) {
      KeyRange range = (KeyRange) other;
      return lower.compareTo(range.upper) < 0 && range.lower.compareTo(upper) < 0;
    }
  }

  /** The listed keys, in which NULL matches NULL. */
  record KeyList(List<List<Literal>> keys) implements PartitionBounds {
    public KeyList {
      keys = List.copyOf(keys);
    }

    @Override
    public boolean contains(List<Literal> key) {
      RangeBound point = RangeBound.below(key);
      return keys.stream().anyMatch(listed -> RangeBound.below(listed).compareTo(point) == 0);
    }

    @Override
    public boolean overlaps(PartitionBounds other) {
      return keys.stream().anyMatch(other::contains);
    }
  }
}
