package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.Request;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs loads, and statements that write rows, under the {@link RetryPolicy}. Thread-safe. */
record LabelledWrites(Servers servers) {
  /**
   * Runs a load, which {@code begin} begins under a label for each attempt.
   *
   * @param given generated if null
   */
  UpdateCount load(
      TableName table,
      @Nullable String given,
      Function<String, LoadStream> begin,
      LoadSource source,
      Cancellation cancellation) {
    String label = orGenerated(given);
    String database = table.database();
    RetryPolicy policy = servers.retryPolicy(cancellation);
    Supplier<UpdateCount> attempt =
        () -> {
          try (LoadStream load = begin.apply(label)) {
            source.appendTo(load);
            return load.commit();
          }
        };
    try {
      return (source.isReplayable() ? policy : policy.withoutResending())
          .run(attempt, () -> given == null ? state(database, label) : state(table, label))
          .orElseGet(() -> given == null ? recount(database, label) : UpdateCount.uncounted(label));
    } catch (SteleException e) {
      throw advised(e, "label '" + label + "'");
    }
  }

  /** Runs a statement once for each row of parameters, all under one label. */
  List<UpdateCount> run(String sql, List<List<Literal>> parameterRows, Cancellation cancellation) {
    return new Statement(sql, parameterRows, cancellation).run();
  }

  /** Like {@link #run}, but each run has its own label and commits by itself. */
  List<UpdateCount> runEach(
      String sql, List<List<Literal>> parameterRows, Cancellation cancellation) {
    List<UpdateCount> counts = new ArrayList<>();
    for (List<Literal> parameters : parameterRows) {
      try {
        counts.addAll(run(sql, List.of(parameters), cancellation));
      } catch (SteleException e) {
        String place = "Those before row %d have committed. At it: ".formatted(counts.size() + 1);
        throw counts.isEmpty() ? e : new SteleException(e.code(), place + e.getMessage(), e);
      }
    }
    return counts;
  }

  LabelState state(String database, String label) {
    return ((Reply.Label) servers.ask(new Request.GetLabelState(database, label))).state();
  }

  static String orGenerated(@Nullable String label) {
    return label != null ? label : UUID.randomUUID().toString();
  }

  /** For a caller's label, whose commit in another table must not pass for that of this write. */
  private LabelState state(TableName table, String label) {
    return ((Reply.Label) servers.ask(new Request.GetLoadState(table, label))).state();
  }

  /** Only for a generated label, since a caller's may have been committed by another write. */
  private UpdateCount recount(String database, String label) {
    try {
      return ((Reply.Counts) servers.ask(new Request.GetCount(database, label)))
          .counts().stream().findAny().map(UpdateCount::of).orElse(UpdateCount.uncounted(label));
    } catch (SteleException e) {
      // The write has committed, and must not be reported as a failure.
      return UpdateCount.uncounted(label);
    }
  }

  private static SteleException advised(SteleException failure, String label) {
    return failure.code() == ErrorCode.OUTCOME_UNKNOWN
        ? new SteleException(
            failure.code(), failure.getMessage() + " (It was sent under " + label + ".)", failure)
        : failure;
  }

  /** One statement. Only a server can read which database it writes, and if it names a label. */
  private final class Statement {
    private final Request.Write write;
    private final Cancellation cancellation;
    private Reply.@Nullable Target target;

    Statement(String sql, List<List<Literal>> parameterRows, Cancellation cancellation) {
      // The database goes with it, since another thread may change the session's between attempts.
      write = new Request.Write(sql, parameterRows, servers.database(), orGenerated(null));
      this.cancellation = cancellation;
    }

    List<UpdateCount> run() {
      Optional<Reply.Counts> reply;
      try {
        reply = servers.retryPolicy(cancellation).run(this::attempt, this::labelState);
      } catch (SteleException e) {
        throw advised(
            e,
            target == null
                ? "its own label, or else '" + write.label() + "'"
                : "label '" + target.label() + "'");
      }
      return reply
          .map(answered -> answered.counts().stream().map(UpdateCount::of).toList())
          .orElseGet(this::lostCounts);
    }

    /** A label keeps only its total, which says nothing of each of several runs. */
    private List<UpdateCount> lostCounts() {
      int runs = write.parameterRows().size();
      return runs == 1 && target().label().equals(write.label())
          ? List.of(recount(target().table().database(), write.label()))
          : Collections.nCopies(runs, UpdateCount.uncounted(target().label()));
    }

    private Reply.Counts attempt() {
      return (Reply.Counts) servers.tell(write, cancellation);
    }

    private LabelState labelState() {
      Reply.Target used = target();
      if (!used.table().isInternal()) {
        throw new SteleException(
            ErrorCode.OUTCOME_UNKNOWN,
            "The write to %s may or may not have committed, and a table outside Stele keeps no labels. Look at its rows before you write again."
                .formatted(used.table()));
      }
      return used.label().equals(write.label())
          ? state(used.table().database(), used.label())
          : state(used.table(), used.label());
    }

    private Reply.Target target() {
      if (target == null) {
        Request ask = new Request.GetTarget(write.sql(), write.database(), write.label());
        target = (Reply.Target) servers.ask(ask);
      }
      return target;
    }
  }
}
