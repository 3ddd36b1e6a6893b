package dev.stele.client;

import static dev.stele.client.Clients.NUMBER;
import static dev.stele.client.Clients.assertFails;
import static dev.stele.client.Clients.lines;
import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TransactionsTest {
  private static SteleClient client;

  @BeforeAll
  static void connect() {
    client = Clients.inNewDatabase("transactions");
  }

  @AfterAll
  static void disconnect() {
    client.close();
  }

  @Test
  void writersInOtherSessionsFillOneOverwrite() throws Exception {
    TableName table = Clients.createNumbers(client, "replaced", 3);
    Transactions transactions = client.transactions();
    TransactionHandle handle = transactions.begin(table, TransactionOptions.DEFAULT.overwriting());
    AttemptToken first = shipped(write(shipped(handle), 10));
    write(handle, 20);
    List<AttemptToken> attempts = List.of(first, write(handle, 20));
    transactions.renew(handle);
    transactions.preCommit(handle, attempts);
    assertThat(transactions.state(handle)).isEqualTo(LabelState.PRECOMMITTED);
    assertThat(lines(client, "SELECT count(*) FROM replaced")).containsExactly("3");

    transactions.commit(handle, attempts);
    transactions.commit(handle, attempts);
    assertThat(first.rows()).isEqualTo(1);
    assertThat(lines(client, "SELECT n FROM replaced ORDER BY n")).containsExactly("10", "20");
    assertFails(ErrorCode.TRANSACTION_COMMITTED, () -> transactions.abort(handle));
  }

  @Test
  void aRefusalSaysWhoHasTheLabelAndHowFarItIs() {
    TableName table = Clients.createNumbers(client, "held", 0);
    Transactions transactions = client.transactions();
    TransactionOptions options = TransactionOptions.DEFAULT.withLabel("held");
    TransactionHandle handle = transactions.begin(table, options);
    assertThat(assertFails(ErrorCode.LABEL_EXISTS, () -> transactions.begin(table, options)))
        .isInstanceOfSatisfying(
            LabelExistsException.class, e -> assertThat(e.transactionId()).isEqualTo(handle.id()));
    transactions.preCommit(handle, List.of());
    assertThat(
            assertFails(
                ErrorCode.LABEL_EXISTS, () -> client.beginLoad(table, "held", NUMBER).commit()))
        .isInstanceOfSatisfying(
            LabelExistsException.class,
            e -> assertThat(e.state()).isEqualTo(LabelState.PRECOMMITTED));

    transactions.abort(handle);
    transactions.abort(handle);
    assertFails(ErrorCode.TRANSACTION_ABORTED, () -> write(handle, 1));
    assertThat(client.labelState("transactions", "held")).isEqualTo(LabelState.ABORTED);
  }

  private static AttemptToken write(TransactionHandle handle, long number) {
    try (SteleClient writer = SteleClient.connect(SERVER.address(), "root", "");
        AttemptStream attempt = writer.transactions().openAttempt(handle, NUMBER)) {
      attempt.appendRow(List.of(Literal.of(number)));
      return attempt.finish();
    }
  }

  @SuppressWarnings("unchecked")
  private static <T> T shipped(T value) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }
}
