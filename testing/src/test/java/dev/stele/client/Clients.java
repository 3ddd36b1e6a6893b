package dev.stele.client;

import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.RowBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests that use the client have in common. */
public final class Clients {
  static final List<Column> NUMBER = List.of(new Column("n", DataType.BIGINT, false));

  private Clients() {}

  public static SteleClient inNewDatabase(String database) {
    SteleClient client = SteleClient.connect(SERVER.address(), "root", "");
    client.execute("CREATE DATABASE " + database);
    client.use(database);
    return client;
  }

  /** Creates a table of the numbers from 0, in four tablets. */
  public static TableName createNumbers(SteleClient client, String name, int count) {
    client.execute("CREATE TABLE " + name + " (n BIGINT) DISTRIBUTED BY HASH(n) BUCKETS 4");
    TableName table = TableName.internal(client.database().orElseThrow(), name);
    try (LoadStream load = client.beginLoad(table, null, NUMBER)) {
      appendNumbers(load, 0, count);
      assertThat(load.commit().rows()).isEqualTo(count);
    }
    return table;
  }

  static void appendNumbers(LoadStream load, int from, int to) {
    for (long n = from; n < to; n++) {
      load.appendRow(List.of(Literal.of(n)));
    }
  }

  static List<List<Literal>> readAll(Rows rows) {
    List<List<Literal>> values = new ArrayList<>();
    try (rows) {
      for (RowBatch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          values.add(batch.row(row));
        }
      }
    }
    return values;
  }

  /** Each row as its values joined by bars. */
  public static List<String> lines(SteleClient client, String sql, Literal... parameters) {
    return readAll(client.query(sql, parameters)).stream()
        .map(row -> row.stream().map(Literal::text).collect(Collectors.joining("|")))
        .toList();
  }

  static SteleException assertFails(ErrorCode code, ThrowingCallable action) {
    SteleException failure = catchThrowableOfType(SteleException.class, action);
    assertThat(failure).as("a failure with %s", code).isNotNull();
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    return failure;
  }

  public static void awaitLabel(SteleClient client, String label, LabelState state) {
    String database = client.database().orElseThrow();
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (client.labelState(database, label) != state && System.nanoTime() < deadline) {
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
    assertThat(client.labelState(database, label)).isEqualTo(state);
  }
}
