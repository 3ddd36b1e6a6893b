package dev.stele.server.flight;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.api.type.DataType;
import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.TransactionStep;
import dev.stele.engine.load.commit.Attempt;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.session.Session;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.Batch;
import dev.stele.server.arrow.ArrowInput;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.jspecify.annotations.Nullable;

/** Serves a DoPut: a load, an update, or the parameters of a prepared statement. */
final class PutCall {

  private final IncomingCall call;
  private final Login login;
  private final Session session;
  private final FlightData first;

  /** What tells the server that it has all of a load. */
  private enum Ending {
    /** As Flight SQL's ingestion prescribes. */
    END_OF_STREAM,
    /** Safer, since Arrow's C++ and Python writers also end their streams well after an error. */
    COMMIT_MESSAGE
  }

  /** Takes batches as {@link Load#append} does. */
  private interface Appender {
    void append(Batch batch, List<DataType> types, IntFunction<String> rowName);
  }

  private PutCall(IncomingCall call, Login login) {
    this.call = call;
    this.login = login;
    session = login.session();
    first = FlightData.parse(call.receiveRequired());
  }

  static void serve(IncomingCall call, Login login) {
    new PutCall(call, login).dispatch();
  }

  private void dispatch() {
    Flight.FlightDescriptor descriptor = descriptor();
    if (descriptor.getType() == Flight.FlightDescriptor.DescriptorType.PATH) {
      loadAtPath(descriptor.getPathList());
      return;
    }
    Message command = Commands.parse(descriptor.getCmd());
    switch (command) {
      case FlightSql.CommandStatementIngest ingest ->
          sendCount(ingest(Ingestion.of(ingest, session)));
      case FlightSql.CommandStatementUpdate update ->
          sendCount(update(update.getQuery(), List.of()));
      case FlightSql.CommandPreparedStatementUpdate update ->
          sendCount(updatePrepared(login.prepared(update.getPreparedStatementHandle())));
      case FlightSql.CommandPreparedStatementQuery query ->
          bind(query.getPreparedStatementHandle());
      default -> throw Commands.unsupported(command);
    }
  }

  private Flight.FlightDescriptor descriptor() {
    try {
      return Flight.FlightDescriptor.parseFrom(first.descriptor().duplicate());
    } catch (InvalidProtocolBufferException e) {
      throw Commands.malformed(e);
    }
  }

  private void loadAtPath(List<String> path) {
    boolean attempt = path.size() == 4 && path.get(2).equals(TransactionStep.PATH_MARK);
    if (attempt ? !path.get(3).matches("\\d{1,18}") : path.size() != 2 && path.size() != 3) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "Expected the path [database, table], [database, table, label] or"
              + " [database, table, 'transaction', id], but found "
              + path);
    }
    TableName table = TableName.internal(path.get(0), path.get(1));
    Record answer =
        attempt
            ? stage(table, Long.parseLong(path.get(3)), openRows(), Ending.COMMIT_MESSAGE)
            : load(table, path.size() == 3 ? path.get(2) : null, Ending.COMMIT_MESSAGE);
    sendMetadata(ByteString.copyFrom(Json.write(answer)));
  }

  private long ingest(Ingestion ingestion) {
    if (!ingestion.creates()) {
      return load(ingestion.table(), ingestion.label(), Ending.END_OF_STREAM).rows();
    }
    ArrowInput input = openRows();
    TransactionHandle handle =
        session.beginCreation(
            ingestion.createTable(input.names(), input.types()),
            ingestion.replaces(),
            TransactionOptions.DEFAULT.withLabel(ingestion.label()),
            ThreadLocalRandom.current().nextLong());
    try {
      AttemptToken rows = stage(handle.tableName(), handle.id(), input, Ending.END_OF_STREAM);
      session.transactions().commit(handle, List.of(rows));
      return rows.rows();
    } catch (RuntimeException e) {
      session.transactions().abandon(handle);
      throw e;
    }
  }

  private Reply.Count load(TableName table, @Nullable String label, Ending ending) {
    ArrowInput input = openRows();
    try (Load load = session.beginLoad(table, label, input.names())) {
      feed(load::append, input, ending);
      return new Reply.Count(load.commit(), load.label(), List.of());
    }
  }

  private AttemptToken stage(TableName table, long transactionId, ArrowInput input, Ending ending) {
    try (Attempt attempt =
        session.transactions().openAttempt(table, transactionId, input.names(), false)) {
      feed(attempt::append, input, ending);
      return attempt.finish();
    }
  }

  private ArrowInput openInput() {
    return new ArrowInput(
        first,
        () -> {
          byte[] message = call.receive();
          return message == null ? null : FlightData.parse(message);
        });
  }

  private ArrowInput openRows() {
    ArrowInput input = openInput();
    if (input.names().isEmpty()) {
      throw new SteleException(ErrorCode.MALFORMED_INPUT, "A load needs a schema with a column");
    }
    return input;
  }

  /** Returns only when the client ends its stream well; any other end throws. */
  private static void feed(Appender load, ArrowInput input, Ending ending) {
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      load.append(batch, input.types(), input::rowName);
    }
    if (ending == Ending.COMMIT_MESSAGE && !input.commitAsked()) {
      throw new SteleException(
          ErrorCode.MALFORMED_INPUT,
          "The stream ended early, so nothing was loaded."
              + " A load's last message must have the application metadata 'commit'.");
    }
  }

  private long update(String sql, List<Literal> parameters) {
    try (Result result = session.execute(sql, parameters, call.newCancellation())) {
      if (result instanceof Result.Count count) {
        return count.rows();
      }
    }
    throw new SteleException(
        ErrorCode.INVALID_STATEMENT, "The statement gives rows; execute it as a query");
  }

  private long updatePrepared(Login.Prepared statement) {
    ArrowInput input = openInput();
    List<List<Literal>> rows = input.readParameters();
    if (input.names().isEmpty()) {
      return update(statement.sql(), statement.parameters());
    }
    return switch (rows.size()) {
      case 0 -> 0;
      case 1 -> update(statement.sql(), rows.getFirst());
      default ->
          session.executeBatch(statement.sql(), rows, call.newCancellation()).stream()
              .mapToLong(Result.Count::rows)
              .sum();
    };
  }

  private void bind(ByteString handle) {
    List<List<Literal>> rows = openInput().readParameters();
    if (rows.size() > 1) {
      throw new SteleException(
          ErrorCode.NOT_SUPPORTED,
          "A query takes one row of parameters, but " + rows.size() + " were bound");
    }
    login.bind(handle, rows.isEmpty() ? List.of() : rows.getFirst());
  }

  private void sendCount(long rows) {
    sendMetadata(
        FlightSql.DoPutUpdateResult.newBuilder().setRecordCount(rows).build().toByteString());
  }

  private void sendMetadata(ByteString metadata) {
    call.send(Flight.PutResult.newBuilder().setAppMetadata(metadata).build());
  }
}
