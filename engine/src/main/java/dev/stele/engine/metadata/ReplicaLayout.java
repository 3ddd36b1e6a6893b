package dev.stele.engine.metadata;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ranks the backends for each of a number of slots, so that a tablet with n replicas can take its
 * slot's first n. Every backend is among the first n about equally often, and one that arrives or
 * leaves does not change the order of the others, so no replica moves between two of those.
 *
 * <p>The rankings follow from the order of arrivals and departures alone, and are stored nowhere. A
 * change to this arithmetic would therefore move replicas. Thread-safe.
 */
final class ReplicaLayout {
  /** Many small numbers of backends divide it. */
  static final int MAX_SLOTS = 240;

  static final ReplicaLayout EMPTY = new ReplicaLayout(List.of());

  /** Replica counts up to this one are balanced by counting, and larger ones by rotation. */
  private static final int COUNTED_RANKS = 5;

  private final List<Long> changes;
  private final Map<Integer, List<List<Long>>> bySlots = new ConcurrentHashMap<>();

  /** Each change is the id of a backend that arrived, or the negated id of one that left. */
  ReplicaLayout(List<Long> changes) {
    this.changes = List.copyOf(changes);
  }

  List<Long> changes() {
    return changes;
  }

  boolean has(long backend) {
    return changes.contains(backend) && !changes.contains(-backend);
  }

  ReplicaLayout with(long backend) {
    return after(backend);
  }

  ReplicaLayout without(long backend) {
    return after(-backend);
  }

  /** For each slot, every backend. */
  List<List<Long>> rankings(int slots) {
    return bySlots.computeIfAbsent(slots, this::replay);
  }

  private ReplicaLayout after(long change) {
    return new ReplicaLayout(Stream.concat(changes.stream(), Stream.of(change)).toList());
  }

  private List<List<Long>> replay(int slots) {
    List<List<Long>> rankings = Stream.<List<Long>>generate(ArrayList::new).limit(slots).toList();
    for (long change : changes) {
      if (change > 0) {
        admit(change, rankings);
      } else {
        Long gone = -change;
        rankings.forEach(ranking -> ranking.remove(gone));
      }
    }
    return rankings;
  }

  /** Gives a backend its share of each rank, at the cost of those that have the most. */
  private static void admit(long backend, List<List<Long>> rankings) {
    int slots = rankings.size();
    int backends = rankings.getFirst().size() + 1;
    // Where slots are fewer than backends, this decides which layouts the new one gets into.
    int rounding = Math.floorMod(scramble(backend * MAX_SLOTS + slots), backends);
    Shares shares = new Shares(rankings);
    List<List<Long>> waiting = new ArrayList<>();
    // Steps of the golden ratio, so that ties do not give one backend a run of neighbouring slots.
    IntStream.range(0, slots)
        .boxed()
        .sorted((a, b) -> Long.compare(scramble(backend + a), scramble(backend + b)))
        .forEach(slot -> waiting.add(rankings.get(slot)));
    for (int rank = 0; rank < backends; rank++) {
      int due = (slots * (rank + 1) + rounding) / backends;
      while (slots - waiting.size() < due) {
        List<Long> chosen = waiting.remove(shares.mostRelieved(waiting, rank));
        shares.displace(chosen, rank);
        chosen.add(rank, backend);
      }
    }
  }

  private static long scramble(long value) {
    return (value * 0x9E3779B97F4A7C15L) >>> 1;
  }

  /** For each small n, how often each backend is among the first n. */
  private static final class Shares {
    private final List<Map<Long, Integer>> counts = new ArrayList<>();

    Shares(List<List<Long>> rankings) {
      Map<Long, Integer> count = new HashMap<>();
      for (int rank = 0; rank < Math.min(COUNTED_RANKS, rankings.getFirst().size()); rank++) {
        for (List<Long> ranking : rankings) {
          count.merge(ranking.get(rank), 1, Integer::sum);
        }
        counts.add(new HashMap<>(count));
      }
    }

    /** The ranking in which a newcomer at this rank would push out the busiest backends. */
    int mostRelieved(List<List<Long>> rankings, int rank) {
      int best = 0;
      long bestRelief = -1;
      for (int i = 0; i < rankings.size(); i++) {
        long relief = 0;
        for (int n = rank; n < counts.size(); n++) {
          relief += counts.get(n).getOrDefault(rankings.get(i).get(n), 0);
        }
        if (relief > bestRelief) {
          best = i;
          bestRelief = relief;
        }
      }
      return best;
    }

    void displace(List<Long> ranking, int rank) {
      for (int n = rank; n < counts.size(); n++) {
        counts.get(n).merge(ranking.get(n), -1, Integer::sum);
      }
    }
  }
}
