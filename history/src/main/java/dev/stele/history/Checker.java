package dev.stele.history;

import static java.util.Comparator.comparingLong;

import dev.stele.history.History.LabelAnswer;
import dev.stele.history.History.Truncation;
import dev.stele.history.Load.Outcome;
import dev.stele.history.Violation.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Judges a finished history, which ends with a read of each table. */
public final class Checker {
  private static final int REPORTED_OF_EACH_KIND = 2;

  private final History history;
  private final Map<String, List<Load>> byLabel;
  private final List<Violation> violations = new ArrayList<>();

  /** By id, the first time at which a client knew that a load had committed. */
  private final Map<Integer, Long> landed = new HashMap<>();

  /** From this time on, every read must have one of these loads. */
  private record Duty(long since, List<Load> oneOf, Kind kind, String reason) {}

  private Checker(History history) {
    this.history = history;
    this.byLabel = history.loads().stream().collect(Collectors.groupingBy(Load::label));
  }

  /** Every violation, the earliest first. A load is blamed once for each promise that it breaks. */
  public static List<Violation> check(History history) {
    Checker checker = new Checker(history);
    history.tables().forEach(checker::checkTable);
    checker.checkLabels();
    checker.violations.sort(comparingLong(Violation::to));
    return List.copyOf(checker.violations);
  }

  /** The first violations of each kind, with the events around them. Empty if there are none. */
  public static String report(History history) {
    StringBuilder text = new StringBuilder();
    Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
    for (Violation each : check(history)) {
      if (counts.merge(each.kind(), 1, Integer::sum) <= REPORTED_OF_EACH_KIND) {
        text.append(each).append('\n').append(history.journal().between(each.from(), each.to()));
      }
    }
    return counts.isEmpty() ? "" : "The checker found " + counts + "\n" + text;
  }

  private void checkTable(Table table) {
    List<Load> loads = history.loads().stream().filter(it -> it.table().equals(table)).toList();
    List<Read> reads = history.reads(table);
    List<Truncation> truncations = history.truncations(table);
    List<Duty> duties = new ArrayList<>();
    for (Load load : loads) {
      if (history.outcome(load) == Outcome.ACKNOWLEDGED) {
        long time = history.acknowledgedAt(load);
        landed.put(load.id(), time);
        duties.add(new Duty(time, List.of(load), Kind.MISSING, "was acknowledged"));
      }
    }
    checkFinalRead(table, duties, reads);
    for (LabelAnswer answer : history.answers()) {
      List<Load> rivals = byLabel.getOrDefault(answer.label(), List.of());
      if (answer.committed() && !rivals.isEmpty() && rivals.get(0).table().equals(table)) {
        duties.add(new Duty(answer.end(), rivals, Kind.MISSING, "had its label committed"));
      }
    }
    BitSet everSeen = new BitSet();
    for (Read read : reads) {
      checkRows(read);
      checkSharedRows(read);
      for (int id : minus(read.seen(), everSeen).stream().toArray()) {
        Load load = history.load(id);
        landed.merge(id, read.end(), Math::min);
        duties.add(new Duty(read.end(), List.of(load), Kind.BACK_IN_TIME, "was read"));
        if (history.outcome(load) == Outcome.REFUSED) {
          add(Kind.REFUSED_BUT_VISIBLE, load.start(), read, "has the refused " + load);
        }
      }
      everSeen.or(read.seen());
    }
    duties.forEach(duty -> checkDuty(duty, reads, truncations));
    truncations.forEach(truncation -> checkTruncation(truncation, reads));
    if (truncations.isEmpty()) {
      checkOneOrder(reads);
    }
  }

  private void checkRows(Read read) {
    read.odd()
        .forEach(
            (batch, tally) -> {
              if (batch < 0 || batch > Integer.MAX_VALUE || !read.seen().get(batch.intValue())) {
                add(Kind.PHANTOM, read.start(), read, "has %s in batch %d".formatted(tally, batch));
                return;
              }
              Load load = history.load(batch.intValue());
              Kind kind = tally.rows() < load.size() ? Kind.PARTIAL : Kind.REPEATED_OR_ALTERED;
              String what = "has %s of %s, which is %s".formatted(tally, load, load.tally());
              add(kind, load.start(), read, what);
            });
  }

  private void checkSharedRows(Read read) {
    BitSet seen = read.seen();
    Tally each =
        seen.stream()
            .mapToObj(id -> Tally.of(Load.SHARED_ROWS, id))
            .reduce(Tally.NONE, Tally::plus);
    Tally expected =
        seen.isEmpty()
            ? Tally.NONE
            : switch (read.table().model()) {
              case DUPLICATE -> each;
              case AGGREGATE -> Tally.of(Load.SHARED_ROWS, each.sum() / Load.SHARED_ROWS);
              case UNIQUE -> Tally.of(Load.SHARED_ROWS, lastWriter(read));
            };
    if (!read.shared().equals(expected)) {
      String what = "has %s under the shared keys, and not %s".formatted(read.shared(), expected);
      add(Kind.MISMERGED, read.start(), read, what);
    }
  }

  /** The load that the read takes for the last, if that can be so, or else the last to start. */
  private long lastWriter(Read read) {
    Load latest = history.load(read.seen().length() - 1);
    long claimed = read.shared().max();
    boolean possible =
        claimed > 0
            && claimed <= latest.id()
            && read.seen().get((int) claimed)
            && history.acknowledgedAt(history.load((int) claimed)) > latest.start();
    return possible ? claimed : latest.id();
  }

  private void checkDuty(Duty duty, List<Read> reads, List<Truncation> truncations) {
    Load first = duty.oneOf().get(0);
    long excusedFrom =
        truncations.stream()
            .filter(truncation -> truncation.end() > first.start())
            .mapToLong(Truncation::start)
            .min()
            .orElse(Long.MAX_VALUE);
    for (Read read : reads) {
      if (read.start() > duty.since() && read.end() < excusedFrom && !has(read, duty.oneOf())) {
        String what = "lacks %s, which %s at %s";
        add(
            duty.kind(),
            first.start(),
            read,
            what.formatted(first, duty.reason(), Journal.time(duty.since())));
        return;
      }
    }
  }

  private void checkTruncation(Truncation truncation, List<Read> reads) {
    for (Read read : reads) {
      for (int id : read.start() > truncation.end() ? read.seen().stream().toArray() : new int[0]) {
        if (landed.getOrDefault(id, Long.MAX_VALUE) < truncation.start()) {
          add(Kind.SURVIVED_TRUNCATION, truncation.start(), read, "has " + history.load(id));
          return;
        }
      }
    }
  }

  /**
   * Loads commit in one order, so of two reads, even at the same time, one has all of the other.
   */
  private void checkOneOrder(List<Read> reads) {
    List<Read> bySize =
        reads.stream().sorted(Comparator.comparingInt(read -> read.seen().cardinality())).toList();
    for (int i = 1; i < bySize.size(); i++) {
      Read smaller = bySize.get(i - 1);
      BitSet extra = minus(smaller.seen(), bySize.get(i).seen());
      if (!extra.isEmpty()) {
        Load load = history.load(extra.nextSetBit(0));
        String what = "lacks %s of %s, but has others".formatted(load, smaller);
        add(Kind.FORKED, load.start(), bySize.get(i), what);
        return;
      }
    }
  }

  private void checkFinalRead(Table table, List<Duty> acknowledged, List<Read> reads) {
    long last = acknowledged.stream().mapToLong(Duty::since).max().orElse(0);
    long lastStart = history.loads().isEmpty() ? 0 : history.load(history.loads().size()).start();
    if (last > 0 && reads.stream().noneMatch(read -> read.start() > Math.max(last, lastStart))) {
      String what =
          "%s has %d acknowledged loads, and cannot be read: %s"
              .formatted(table.name(), acknowledged.size(), history.lastReadFailure(table));
      violations.add(new Violation(Kind.UNREADABLE, what, last, history.journal().now()));
    }
  }

  private void checkLabels() {
    for (List<Load> rivals : byLabel.values()) {
      List<Load> winners = rivals.stream().filter(it -> landed.containsKey(it.id())).toList();
      if (winners.size() > 1) {
        long known = winners.stream().mapToLong(this::landedAt).max().orElseThrow();
        String what = "all of these committed: " + winners;
        violations.add(new Violation(Kind.LABEL_TWICE, what, winners.get(0).start(), known));
      }
    }
    for (LabelAnswer answer : history.answers()) {
      for (Load load : byLabel.getOrDefault(answer.label(), List.of())) {
        if (!answer.committed() && landedAt(load) < answer.start()) {
          String what = load + " had committed, but its label was said not to have";
          violations.add(new Violation(Kind.LABEL_FORGOTTEN, what, load.start(), answer.end()));
        }
      }
    }
  }

  private long landedAt(Load load) {
    return landed.getOrDefault(load.id(), Long.MAX_VALUE);
  }

  private void add(Kind kind, long from, Read read, String what) {
    violations.add(new Violation(kind, read + " " + what, from, read.end()));
  }

  private static boolean has(Read read, List<Load> oneOf) {
    for (Load load : oneOf) {
      if (read.seen().get(load.id())) {
        return true;
      }
    }
    return false;
  }

  private static BitSet minus(BitSet all, BitSet some) {
    BitSet rest = (BitSet) all.clone();
    rest.andNot(some);
    return rest;
  }
}
