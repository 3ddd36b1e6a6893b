package dev.stele.history;

import static dev.stele.history.Load.Outcome.ACKNOWLEDGED;
import static dev.stele.history.Load.Outcome.REFUSED;
import static dev.stele.history.Load.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.history.Load.Outcome;
import dev.stele.history.Load.Row;
import dev.stele.history.Table.Model;
import dev.stele.history.Violation.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CheckerTest {
  private final History history = new History();
  private Table table = new Table("t", Model.DUPLICATE, 4, -1);

  @ParameterizedTest
  @EnumSource
  void acceptsAllThatMayHappen(Model model) {
    table = new Table("t", model, 4, -1);
    read();
    long early = now();
    Load first = load("a", ACKNOWLEDGED);
    history.read(table, "a slow reader", early, Map.of());
    load("a", REFUSED);
    load("never", UNKNOWN);
    Load late = load("late", UNKNOWN);
    history.label("late", now(), false);
    read(first);
    history.readFailed(table, "a node", "no leader");
    Load running = history.begin(table, "running", 5);
    read(first, running);
    read(first, running, late);
    history.label("late", now(), true);
    read(first, running, late);

    assertThat(Checker.report(history)).isEmpty();
  }

  @Test
  void findsALostLoad() {
    load("a", ACKNOWLEDGED);
    read();

    assertThat(kinds()).containsExactly(Kind.MISSING);
  }

  @Test
  void findsAStaleReadThoughTheLoadAppearsLater() {
    Load load = load("a", ACKNOWLEDGED);
    read();
    read(load);

    assertThat(kinds()).containsExactly(Kind.MISSING);
  }

  @ParameterizedTest
  @EnumSource(names = {"DUPLICATE", "AGGREGATE"})
  void findsALoadThatLandedTwice(Model model) {
    table = new Table("t", model, 4, -1);
    Load load = load("a", ACKNOWLEDGED);
    read(load, load);

    assertThat(kinds()).containsExactly(Kind.REPEATED_OR_ALTERED, Kind.MISMERGED);
  }

  @Test
  void findsAnAlteredValue() {
    List<Row> rows = load("a", ACKNOWLEDGED).rows();
    rows.set(2, new Row(1, 2, rows.get(2).amount() ^ 1));
    readRows(rows);

    assertThat(kinds()).containsExactly(Kind.REPEATED_OR_ALTERED);
  }

  @ParameterizedTest
  @EnumSource(names = {"ACKNOWLEDGED", "UNKNOWN"})
  void findsPartOfALoad(Outcome outcome) {
    List<Row> rows = load("a", outcome).rows();
    readRows(rows.subList(1, rows.size()));

    assertThat(kinds()).containsExactly(Kind.PARTIAL);
  }

  @Test
  void findsARefusedLoadEvenIfItWasReadBeforeTheRefusal() {
    Load load = history.begin(table, "a", 5);
    read(load);
    history.end(load, REFUSED, "");

    assertThat(kinds()).containsExactly(Kind.REFUSED_BUT_VISIBLE);
  }

  @Test
  void findsRowsOfNoLoadOrOfAnotherTable() {
    history.begin(new Table("other", Model.DUPLICATE, 1, -1), "a", 5);
    readRows(List.of(new Row(1, 0, 1), new Row(7, 0, 7), new Row(-1, 0, 0)));

    assertThat(kinds()).containsExactly(Kind.PHANTOM, Kind.PHANTOM, Kind.PHANTOM);
  }

  @Test
  void findsAnUnknownLoadThatCameAndWent() {
    read(load("a", UNKNOWN));
    read();

    assertThat(kinds()).containsExactly(Kind.BACK_IN_TIME);
  }

  @Test
  void findsReadersAtOneTimeWhoDisagreeOnTheOrder() {
    Load one = load("a", UNKNOWN);
    Load other = load("b", UNKNOWN);
    long start = now();
    history.read(table, "one node", start, tallies(one.rows()));
    history.read(table, "another", start, tallies(other.rows()));

    assertThat(kinds()).containsExactly(Kind.FORKED);
  }

  @ParameterizedTest
  @EnumSource(names = {"ACKNOWLEDGED", "UNKNOWN"})
  void findsALabelThatLandedTwice(Outcome outcome) {
    read(load("a", outcome), load("a", outcome));

    assertThat(kinds()).containsExactly(Kind.LABEL_TWICE);
  }

  @Test
  void aCommittedLabelNeedsTheRowsOfEitherRival() {
    load("a", UNKNOWN);
    Load rival = load("a", UNKNOWN);
    history.label("a", now(), true);
    long start = now();
    read(rival);
    assertThat(kinds()).isEmpty();

    history.read(table, "a node", start, Map.of());
    assertThat(kinds()).containsExactly(Kind.MISSING);
  }

  @Test
  void findsAForgottenLabel() {
    read(load("a", UNKNOWN));
    history.label("a", now(), false);

    assertThat(kinds()).containsExactly(Kind.LABEL_FORGOTTEN);
  }

  @Test
  void findsAnOlderValueOverANewerOne() {
    table = new Table("t", Model.UNIQUE, 4, -1);
    Load older = load("a", ACKNOWLEDGED);
    read(load("b", ACKNOWLEDGED), older);

    assertThat(kinds()).containsExactly(Kind.MISMERGED);
  }

  @ParameterizedTest
  @EnumSource
  void findsSharedKeysThatOnlySomeTabletsUpdated(Model model) {
    table = new Table("t", model, 4, -1);
    List<Row> rows = load("a", ACKNOWLEDGED).rows();
    rows.addAll(load("b", ACKNOWLEDGED).rows());
    readRows(rows.subList(0, rows.size() - 1));

    assertThat(kinds()).containsExactly(Kind.MISMERGED);
  }

  @Test
  void aTruncationRemovesWhatCameBeforeItAndMayRemoveWhatRacedIt() {
    Load before = load("a", ACKNOWLEDGED);
    read(before);
    long start = now();
    load("b", ACKNOWLEDGED);
    history.truncated(table, start, ACKNOWLEDGED);
    Load after = load("c", ACKNOWLEDGED);
    read(after);
    assertThat(kinds()).isEmpty();

    read(before);
    assertThat(kinds()).containsOnly(Kind.SURVIVED_TRUNCATION, Kind.MISSING, Kind.BACK_IN_TIME);
  }

  @Test
  void aRefusedTruncationExcusesNothing() {
    load("a", ACKNOWLEDGED);
    history.truncated(table, now(), REFUSED);
    read();

    assertThat(kinds()).containsExactly(Kind.MISSING);
  }

  @Test
  void readsThatFailToTheEndAreALoss() {
    read(load("a", ACKNOWLEDGED));
    load("b", REFUSED);
    history.readFailed(table, "a node", "every copy is damaged");

    assertThat(Checker.report(history))
        .contains("UNREADABLE: t has 1 acknowledged loads, and cannot be read: every copy is")
        .contains("load 2 ('b' into t) REFUSED");
  }

  private long now() {
    return history.journal().now();
  }

  private Load load(String label, Outcome outcome) {
    Load load = history.begin(table, label, 5);
    history.end(load, outcome, "");
    return load;
  }

  /** Reads the table as it is after these loads, in this order. */
  private void read(Load... committed) {
    List<Row> rows = new ArrayList<>();
    for (Load load : committed) {
      rows.addAll(load.rows());
    }
    readRows(rows);
  }

  private void readRows(List<Row> rows) {
    history.read(table, "a node", now(), tallies(rows));
  }

  private Map<Long, Tally> tallies(List<Row> written) {
    Map<List<Long>, Long> stored = new HashMap<>();
    for (Row row : written) {
      long copy = table.model() == Model.DUPLICATE ? stored.size() : 0;
      stored.merge(
          List.of(row.batch(), row.item(), copy),
          row.amount(),
          (old, next) -> table.model() == Model.AGGREGATE ? old + next : next);
    }
    Map<Long, Tally> tallies = new HashMap<>();
    stored.forEach((key, amount) -> tallies.merge(key.get(0), Tally.of(1, amount), Tally::plus));
    return tallies;
  }

  private List<Kind> kinds() {
    return Checker.check(history).stream().map(Violation::kind).toList();
  }
}
