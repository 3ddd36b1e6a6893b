package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The hash buckets that a stream of rows falls into.
 *
 * @param columns for each column given to the bucket hash, the variables that hold its value
 */
public record Bucketing(int buckets, List<Set<Variable>> columns) {
  static final Bucketing NONE = new Bucketing(0, List.of());

  /** Whether rows that agree on these variables are in the same bucket. */
  boolean keepsTogether(Collection<Variable> keys) {
    return buckets > 0 && columns.stream().noneMatch(column -> Collections.disjoint(column, keys));
  }

  /** Whether each probe row, bucketed like this, is in the same bucket as its matches. */
  boolean isColocatedWith(Bucketing build, List<JoinKey> keys) {
    return buckets > 0
        && buckets == build.buckets
        && columns.size() == build.columns.size()
        && IntStream.range(0, columns.size())
            .allMatch(
                i ->
                    keys.stream()
                        .anyMatch(
                            key ->
                                key.probe() instanceof Variable probe
                                    && key.build() instanceof Variable match
                                    && columns.get(i).contains(probe)
                                    && build.columns.get(i).contains(match)));
  }

  /** This probe side's bucketing after an inner join, where build keys equal probe keys. */
  Bucketing withEqual(List<JoinKey> keys) {
    List<Set<Variable>> wider = new ArrayList<>();
    for (Set<Variable> column : columns) {
      Set<Variable> holders = new HashSet<>(column);
      for (JoinKey key : keys) {
        if (key.probe() instanceof Variable probe
            && key.build() instanceof Variable match
            && column.contains(probe)) {
          holders.add(match);
        }
      }
      wider.add(holders);
    }
    return new Bucketing(buckets, wider);
  }
}
