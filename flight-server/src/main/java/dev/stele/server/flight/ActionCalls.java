package dev.stele.server.flight;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import dev.stele.client.arrow.ArrowTypes;
import dev.stele.client.arrow.Column;
import dev.stele.client.wire.FlightProtocol;
import dev.stele.engine.sql.analyze.StatementShape;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.sql.impl.FlightSql;

/** Serves DoAction: prepares and closes statements, and ends sessions. */
final class ActionCalls {
  private final Logins logins;

  ActionCalls(Logins logins) {
    this.logins = logins;
  }

  void doAction(IncomingCall call, Login login) {
    Flight.Action action = call.receiveRequired(Flight.Action.parser());
    if (action.getType().equals(FlightProtocol.CLOSE_SESSION)) {
      logins.logOut(call);
      send(
          call,
          Flight.CloseSessionResult.newBuilder()
              .setStatus(Flight.CloseSessionResult.Status.CLOSED)
              .build());
      return;
    }
    if (!action.getType().endsWith("PreparedStatement")) {
      throw Commands.unsupported(action.getType());
    }
    Message command = Commands.parse(action.getBody());
    switch (command) {
      case FlightSql.ActionCreatePreparedStatementRequest create ->
          send(call, Any.pack(prepare(create.getQuery(), login)));
      case FlightSql.ActionClosePreparedStatementRequest close ->
          login.closePrepared(close.getPreparedStatementHandle());
      default -> throw Commands.unsupported(command);
    }
  }

  /** A dataset schema with no fields tells clients to run the statement as an update. */
  private static Message prepare(String sql, Login login) {
    StatementShape shape = login.session().describe(sql);
    List<Column> parameters =
        IntStream.range(0, shape.parameters().size())
            .mapToObj(i -> new Column("?" + (i + 1), shape.parameters().get(i), true))
            .toList();
    return FlightSql.ActionCreatePreparedStatementResult.newBuilder()
        .setDatasetSchema(ArrowOutput.framed(QueryCalls.schema(shape.columns())))
        .setParameterSchema(ArrowOutput.framed(ArrowTypes.parameterSchema(parameters)))
        .setPreparedStatementHandle(login.prepare(sql))
        .build();
  }

  private static void send(IncomingCall call, Message body) {
    call.send(Flight.Result.newBuilder().setBody(body.toByteString()).build());
  }
}
