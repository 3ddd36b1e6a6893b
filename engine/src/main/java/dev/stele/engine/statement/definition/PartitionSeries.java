package dev.stele.engine.statement.definition;

import static dev.stele.engine.metadata.CalendarValues.time;
import static dev.stele.engine.statement.definition.TableDefinition.invalid;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.PartitionBounds;
import dev.stele.api.table.Placement;
import dev.stele.api.table.RangeBound;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.metadata.CalendarValues;
import dev.stele.engine.metadata.NewPartition;
import dev.stele.engine.metadata.PartitionRules;
import dev.stele.engine.sql.parse.ddl.PartitionSyntax;
import java.math.BigInteger;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Expands FROM ... TO ... INTERVAL. The last partition ends at TO, even if that makes it short. */
final class PartitionSeries {
  private static final String PLACE = "In FROM ... TO ... INTERVAL";

  private PartitionSeries() {}

  static List<NewPartition> expand(
      PartitionSyntax.Series series, ColumnDescriptor column, int buckets, Placement placement) {
    checkUnit(series.unit(), column);
    Literal from = ColumnDefinitions.parse(series.from(), column.name(), column.type(), PLACE);
    Literal to = ColumnDefinitions.parse(series.to(), column.name(), column.type(), PLACE);
    if (from.compareTo(to) >= 0 || series.step() < 1) {
      throw invalid(PLACE + ": FROM must be below TO, and INTERVAL must be at least 1");
    }
    List<NewPartition> partitions = new ArrayList<>();
    for (Literal lower = from; lower.compareTo(to) < 0; ) {
      // Counting from the start keeps a series that begins on the 31st from drifting.
      Literal upper = advance(from, series.step() * (partitions.size() + 1), series.unit(), to);
      PartitionBounds bounds =
          new PartitionBounds.KeyRange(
              RangeBound.below(List.of(lower)), RangeBound.below(List.of(upper)));
      partitions.add(
          new NewPartition(name(lower, upper, series.unit()), bounds, buckets, placement));
      PartitionRules.checkPartitionCount(partitions.size());
      lower = upper;
    }
    return partitions;
  }

  private static void checkUnit(@Nullable ChronoUnit unit, ColumnDescriptor column) {
    TypeKind kind = column.type().kind();
    boolean suits =
        unit == null
            ? kind.isInteger()
            : kind == TypeKind.DATETIME || (kind == TypeKind.DATE && unit.isDateBased());
    if (!suits) {
      throw invalid(
          "%s: column '%s' is %s. An integer takes no unit, a DATE takes YEAR, MONTH, WEEK or DAY,"
                  .formatted(PLACE, column.name(), column.type())
              + " and a DATETIME takes those or HOUR.");
    }
  }

  private static Literal advance(
      Literal from, long distance, @Nullable ChronoUnit unit, Literal limit) {
    DataType type = from.type();
    if (unit == null) {
      BigInteger next = from.asBigInteger().add(BigInteger.valueOf(distance));
      return new Literal(type, next.min(limit.asBigInteger()));
    }
    // The first test keeps a huge interval from leaving the calendar.
    if (distance > unit.between(time(from), time(limit)) + 1) {
      return limit;
    }
    long next = CalendarValues.literal(time(from).plus(distance, unit), type).asLong();
    return new Literal(type, Math.min(next, limit.asLong()));
  }

  private static String name(Literal lower, Literal upper, @Nullable ChronoUnit unit) {
    String pattern =
        switch (unit) {
          case null -> null;
          case YEARS -> "uuuu";
          case MONTHS -> "uuuuMM";
          case HOURS -> "uuuuMMddHH";
          default -> "uuuuMMdd";
        };
    return pattern == null
        ? "p" + lower.text() + "_" + upper.text()
        : "p" + DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(time(lower));
  }
}
