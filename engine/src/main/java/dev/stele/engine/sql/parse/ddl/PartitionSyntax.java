package dev.stele.engine.sql.parse.ddl;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An item in a table's list of partitions. */
public sealed interface PartitionSyntax {
  /** One named partition. */
  record Single(
      String name,
      Values values,
      TableSyntax.@Nullable Buckets buckets,
      Map<String, String> properties)
      implements PartitionSyntax {}

  /**
   * FROM ... TO ... INTERVAL.
   *
   * @param unit null for numbers
   */
  record Series(String from, String to, long step, @Nullable ChronoUnit unit)
      implements PartitionSyntax {}

  /** A partition's VALUES clause. */
  sealed interface Values {}

  /**
   * VALUES [lower, upper).
   *
   * @param lower null for VALUES LESS THAN
   */
  record Range(@Nullable List<ValueSyntax> lower, List<ValueSyntax> upper) implements Values {}

  /** VALUES IN. */
  record In(List<List<ValueSyntax>> keys) implements Values {}
}
