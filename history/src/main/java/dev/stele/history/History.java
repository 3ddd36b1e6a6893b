package dev.stele.history;

import dev.stele.history.Load.Outcome;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What clients asked for and were told. Each operation is recorded as starting before its first
 * request and ending after its last answer. Thread-safe.
 */
public final class History {
  private static final long NEVER = Long.MAX_VALUE;

  private final Journal journal = new Journal();
  private final List<Load> loads = new ArrayList<>();
  private final Map<Integer, Ending> endings = new HashMap<>();
  private final List<Read> reads = new ArrayList<>();
  private final List<Truncation> truncations = new ArrayList<>();
  private final List<LabelAnswer> answers = new ArrayList<>();
  private final Map<Table, String> readFailures = new HashMap<>();
  private final Map<String, Integer> counts = new TreeMap<>();

  record Ending(Outcome outcome, long time) {}

  /** One whose outcome is unknown never ends, since it may take effect at any later time. */
  record Truncation(Table table, long start, long end) {}

  record LabelAnswer(String label, boolean committed, long start, long end) {}

  public Journal journal() {
    return journal;
  }

  public synchronized Load begin(Table table, String label, int size) {
    Load load = new Load(loads.size() + 1, table, label, size, journal.now());
    loads.add(load);
    journal.note(load + " begins");
    return load;
  }

  /** A load that never ends counts as unknown. */
  public synchronized void end(Load load, Outcome outcome, String detail) {
    endings.put(load.id(), new Ending(outcome, journal.note(load + " " + outcome + ": " + detail)));
    counts.merge("loads " + outcome, 1, Integer::sum);
  }

  /** Records a read that began at {@code start} and found these tallies, by batch. */
  public synchronized void read(Table table, String via, long start, Map<Long, Tally> batches) {
    BitSet seen = new BitSet();
    Map<Long, Tally> odd = new TreeMap<>();
    batches.forEach(
        (batch, tally) -> {
          boolean known =
              batch > 0 && batch <= loads.size() && load(batch.intValue()).table().equals(table);
          if (known) {
            seen.set(batch.intValue());
          }
          if (known ? !load(batch.intValue()).tally().equals(tally) : batch != Load.SHARED) {
            odd.put(batch, tally);
          }
        });
    long end =
        journal.note(
            "the read of %s through %s since %s has %d loads"
                .formatted(table.name(), via, Journal.time(start), seen.cardinality()));
    Tally shared = batches.getOrDefault(Load.SHARED, Tally.NONE);
    reads.add(new Read(table, via, start, end, seen, odd, shared));
    counts.merge("reads ANSWERED", 1, Integer::sum);
  }

  /** A read may fail, until all is over. */
  public synchronized void readFailed(Table table, String via, String why) {
    journal.note("the read of %s through %s FAILED: %s".formatted(table.name(), via, why));
    readFailures.put(table, why);
    counts.merge("reads FAILED", 1, Integer::sum);
  }

  public synchronized void truncated(Table table, long start, Outcome outcome) {
    long end = journal.note("truncating " + table.name() + " " + outcome);
    if (outcome != Outcome.REFUSED) {
      truncations.add(new Truncation(table, start, outcome == Outcome.UNKNOWN ? NEVER : end));
    }
  }

  /** Records the answer to a question, asked at {@code start}, about a label. */
  public synchronized void label(String label, long start, boolean committed) {
    answers.add(new LabelAnswer(label, committed, start, journal.now()));
  }

  public synchronized int acknowledged() {
    return counts.getOrDefault("loads " + Outcome.ACKNOWLEDGED, 0);
  }

  public synchronized int answeredReads() {
    return reads.size();
  }

  public synchronized int failedReads() {
    return counts.getOrDefault("reads FAILED", 0);
  }

  public synchronized List<Load> loads() {
    return List.copyOf(loads);
  }

  /** How many loads and reads ended in each way. */
  @Override
  public synchronized String toString() {
    return counts.toString();
  }

  synchronized Load load(int id) {
    return loads.get(id - 1);
  }

  synchronized Outcome outcome(Load load) {
    return endings.getOrDefault(load.id(), new Ending(Outcome.UNKNOWN, NEVER)).outcome();
  }

  /** The greatest time there is if it was not. */
  synchronized long acknowledgedAt(Load load) {
    Ending ending = endings.get(load.id());
    return ending != null && ending.outcome() == Outcome.ACKNOWLEDGED ? ending.time() : NEVER;
  }

  /** In the order of their ends. */
  synchronized List<Read> reads(Table table) {
    return reads.stream().filter(read -> read.table().equals(table)).toList();
  }

  synchronized List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    loads.forEach(load -> tables.add(load.table()));
    reads.forEach(read -> tables.add(read.table()));
    return tables.stream().distinct().toList();
  }

  synchronized List<Truncation> truncations(Table table) {
    return truncations.stream().filter(each -> each.table().equals(table)).toList();
  }

  synchronized List<LabelAnswer> answers() {
    return List.copyOf(answers);
  }

  synchronized String lastReadFailure(Table table) {
    return readFailures.getOrDefault(table, "none was tried");
  }
}
