package dev.stele.engine.load.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.expression.Literal;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Transactions that delete rows of a snapshot, while others change the table. */
class EditsTest extends ClusterFixture {
  private static final String ONE_TABLET = "(k INT, v INT) DUPLICATE KEY(k)";

  @Test
  void deletionsAndRowsCommitTogetherAndOnlyIfNamed() {
    create(ONE_TABLET);
    insert("(1, 1), (2, 2), (3, 3)");
    try (SnapshotLease read = pin()) {
      TransactionHandle edit = edit(read);
      var _ = delete(edit, 2);
      List<AttemptToken> named = List.of(delete(edit, 0), write(3, edit, "1|10"));
      insert("(4, 4)");
      assertThat(rows(1)).hasSize(4).contains("1|1");

      on(2).commit(edit, named);
    }
    assertThat(rows(3)).containsExactly("1|10", "2|2", "3|3", "4|4");
  }

  @Test
  void compactionMovesRowsButFailsNoEdit() {
    create(ONE_TABLET);
    insert("(5, 5), (5, 5), (7, NULL)");
    insert("(1, 1), (5, 5), (7, 0)");
    try (SnapshotLease read = pin()) {
      TransactionHandle edit = edit(read);
      insert("(0, 0)");
      compact();

      on(2).commit(edit, List.of(delete(edit, 1, 2), delete(edit, 4)));
    }
    assertThat(rows(3)).containsExactly("0|0", "1|1", "5|5", "7|0");
  }

  @Test
  void rowThatAnotherChangedIsAConflictBeforeAndAfterCompaction() {
    create("(k INT, v INT) UNIQUE KEY(k)");
    insert("(1, 1), (2, 2)");
    try (SnapshotLease read = pin()) {
      TransactionHandle edit = edit(read);
      List<AttemptToken> attempts = List.of(delete(edit, 0), write(3, edit, "1|10"));
      insert("(1, 99)");
      assertFails(ErrorCode.CONFLICT, () -> on(2).commit(edit, attempts));
      compact();
      assertFails(ErrorCode.CONFLICT, () -> on(2).commit(edit, attempts));
    }
    assertThat(rows(3)).containsExactly("1|99", "2|2");
  }

  @Test
  void newKeyThatAnotherAddedIsAConflictButOtherKeysAreNot() {
    create("(k INT, v INT) UNIQUE KEY(k)");
    insert("(1, 1)");
    try (SnapshotLease read = pin()) {
      TransactionHandle edit = edit(read);
      insert("(2, 99)");
      assertFails(ErrorCode.CONFLICT, () -> on(2).commit(edit, List.of(write(3, edit, "2|2"))));
      on(2).commit(edit, List.of(delete(edit, 0), write(3, edit, "1|10", "3|3")));
    }
    assertThat(rows(3)).containsExactly("1|10", "2|99", "3|3");
  }

  @Test
  void idsThatNameNoRowAreRefused() {
    create(ONE_TABLET);
    insert("(1, 1)");
    try (SnapshotLease read = pin()) {
      assertFails(ErrorCode.INVALID_ARGUMENT, () -> delete(edit(read), 1));
      assertFails(ErrorCode.INVALID_ARGUMENT, () -> delete(edit(read), -1));
      assertFails(ErrorCode.INVALID_ARGUMENT, () -> delete(begin(1, "plain"), 0));
    }
  }

  private SnapshotLease pin() {
    return cluster.node(1).engine().metadata().lease();
  }

  private TransactionHandle edit(SnapshotLease read) {
    return on(1).begin(TABLE, TransactionOptions.DEFAULT.editing(read.snapshot().sequence()));
  }

  private AttemptToken delete(TransactionHandle edit, long... ids) {
    VectorBuilder column = VectorBuilder.of(DataType.BIGINT);
    Arrays.stream(ids).forEach(id -> column.append(new Literal(DataType.BIGINT, id)));
    try (Attempt attempt =
        on(3).openAttempt(TABLE, edit.id(), List.of(TransactionOptions.ROW_ID), false)) {
      attempt.append(
          Batch.of(ids.length, List.of(column.build()), new Scratch()),
          List.of(DataType.BIGINT),
          row -> "row " + row);
      return attempt.finish();
    }
  }

  private void insert(String values) {
    cluster.node(1).execute("INSERT INTO t VALUES " + values);
  }

  private void compact() {
    cluster.node(1).execute("ADMIN COMPACT TABLE t");
    assertThat(cluster.node(1).session().snapshot().table(TABLE).segments()).hasSize(1);
  }
}
