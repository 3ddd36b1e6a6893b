package dev.stele.server.fault;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.api.type.DataType;
import dev.stele.client.AttemptStream;
import dev.stele.client.LoadStream;
import dev.stele.client.RowStream;
import dev.stele.client.SteleClient;
import dev.stele.client.Transactions;
import dev.stele.client.UpdateCount;
import dev.stele.client.arrow.Column;
import dev.stele.history.History;
import dev.stele.history.Load;
import dev.stele.history.Load.Outcome;
import dev.stele.history.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** The ways in which a client loads rows. Each records what it was told. Thread-safe. */
final class Writers {
  private static final List<Column> COLUMNS =
      Stream.of("batch", "item", "amount")
          .map(it -> new Column(it, DataType.BIGINT, false))
          .toList();
  private static final int TIMEOUT_SECONDS = 8;
  private static final int TRIES_OF_A_PART = 3;

  private final Clients clients;
  private final History history;
  private final AtomicInteger labels = new AtomicInteger();
  private final Set<Style> succeeded = ConcurrentHashMap.newKeySet();

  enum Style {
    /** One stream, under the retry policy. */
    ONE_SHOT,
    /** A statement, under the retry policy. */
    INSERT,
    TWO_PHASE,
    /** Two writers on any nodes, and an attempt that finishes but is not named. */
    MANY_WRITERS,
    ABORTED,
    /** Left to time out. */
    ABANDONED;

    boolean commits() {
      return this != ABORTED && this != ABANDONED;
    }
  }

  Writers(Clients clients) {
    this.clients = clients;
    this.history = clients.history();
  }

  /** A load under a new label. */
  Load begin(Table table, Random random) {
    return history.begin(table, "load_" + labels.incrementAndGet(), random.nextInt(4, 24));
  }

  /** A load of other rows under the same label. Their counts tell the two apart. */
  Load rival(Load load) {
    return history.begin(load.table(), load.label(), load.size() + 1);
  }

  boolean hasEachStyleSucceeded() {
    return Stream.of(Style.values()).filter(Style::commits).allMatch(succeeded::contains);
  }

  Outcome write(Load load, Style style, List<Machine> via, Random random) {
    Outcome outcome =
        record(
            load,
            style.toString(),
            via,
            client ->
                switch (style) {
                  case ONE_SHOT ->
                      judge(
                          load,
                          client.load(
                              Workload.name(load.table()),
                              load.label(),
                              COLUMNS,
                              out -> append(load.rows(), out)));
                  case INSERT -> judge(load, (UpdateCount) client.execute(load.insert()));
                  default -> transact(load, style, client.transactions(), random);
                });
    if (outcome == Outcome.ACKNOWLEDGED) {
      succeeded.add(style);
    }
    return outcome;
  }

  /** One attempt through one node, which does something else between its rows and its commit. */
  Outcome attempt(Load load, Machine via, Runnable meanwhile) {
    return record(
        load,
        "one attempt",
        List.of(via),
        client -> {
          try (LoadStream stream =
              client.beginLoad(Workload.name(load.table()), load.label(), COLUMNS)) {
            append(load.rows(), stream);
            stream.flush();
            meanwhile.run();
            return judge(load, stream.commit());
          }
        });
  }

  private Outcome record(
      Load load, String how, List<Machine> via, Function<SteleClient, Outcome> work) {
    String detail = how + " through " + via.getFirst();
    Outcome outcome;
    try (SteleClient client = clients.connect(via)) {
      outcome = work.apply(client);
    } catch (SteleException e) {
      outcome = e.code() == ErrorCode.OUTCOME_UNKNOWN ? Outcome.UNKNOWN : Outcome.REFUSED;
      detail += ": " + clients.explain(e);
    }
    history.end(load, outcome, detail);
    return outcome;
  }

  /**
   * After a lost answer, success means that the label has committed, perhaps with a rival's rows.
   */
  private Outcome judge(Load load, UpdateCount count) {
    history.label(load.label(), load.start(), true);
    return count.rows() == load.rows().size() ? Outcome.ACKNOWLEDGED : Outcome.UNKNOWN;
  }

  private Outcome transact(Load load, Style style, Transactions transactions, Random random) {
    TransactionOptions options =
        TransactionOptions.DEFAULT
            .withLabel(load.label())
            .withTimeoutSeconds(style == Style.ABANDONED ? 1 : TIMEOUT_SECONDS);
    TransactionHandle handle;
    List<AttemptToken> tokens = new ArrayList<>();
    try {
      handle = transactions.begin(Workload.name(load.table()), options);
      List<Load.Row> rows = load.rows();
      int split = style == Style.MANY_WRITERS ? random.nextInt(1, rows.size()) : 0;
      if (split > 0) {
        var _ = writePart(handle, rows, random);
        tokens.add(writePart(handle, rows.subList(0, split), random));
      }
      tokens.add(writePart(handle, rows.subList(split, rows.size()), random));
      if (style == Style.TWO_PHASE || (!style.commits() && random.nextBoolean())) {
        transactions.preCommit(handle, tokens);
      }
      if (style == Style.ABORTED) {
        transactions.abort(handle);
      }
    } catch (SteleException e) {
      // Whatever came of that step, nobody has asked for a commit.
      history.journal().note(load + " is given up: " + clients.explain(e));
      return Outcome.REFUSED;
    }
    if (!style.commits()) {
      return Outcome.REFUSED;
    }
    transactions.commit(handle, tokens);
    return Outcome.ACKNOWLEDGED;
  }

  private AttemptToken writePart(TransactionHandle handle, List<Load.Row> rows, Random random) {
    for (int tries = 1; ; tries++) {
      try (SteleClient client = clients.connect(clients.anywhere(random));
          AttemptStream stream = client.transactions().openAttempt(handle, COLUMNS)) {
        append(rows, stream);
        return stream.finish();
      } catch (SteleException e) {
        if (tries == TRIES_OF_A_PART) {
          throw e;
        }
        history
            .journal()
            .note("an attempt at " + handle.label() + " failed: " + clients.explain(e));
      }
    }
  }

  private static void append(List<Load.Row> rows, RowStream stream) {
    for (Load.Row row : rows) {
      stream.appendRow(
          List.of(Literal.of(row.batch()), Literal.of(row.item()), Literal.of(row.amount())));
    }
  }
}
