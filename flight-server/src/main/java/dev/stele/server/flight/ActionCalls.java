package dev.stele.server.flight;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.stele.client.arrow.ArrowTypes;
import dev.stele.client.arrow.Column;
import dev.stele.client.wire.FlightProtocol;
import dev.stele.engine.session.Session;
import dev.stele.engine.sql.analyze.StatementShape;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.sql.impl.FlightSql;

/** Serves DoAction: prepared statements, sessions, and the leases of results. */
final class ActionCalls {
  private final Logins logins;
  private final LeasedResults results;

  ActionCalls(Logins logins, LeasedResults results) {
    this.logins = logins;
    this.results = results;
  }

  void doAction(IncomingCall call, Login login) {
    Flight.Action action = call.receiveRequired(Flight.Action.parser());
    Session session = login.session();
    ByteString body = action.getBody();
    try {
      switch (action.getType()) {
        case FlightProtocol.CLOSE_SESSION -> send(call, logOut(call));
        case "GetSessionOptions" -> send(call, SessionOptions.get(session));
        case "SetSessionOptions" ->
            send(
                call, SessionOptions.set(Flight.SetSessionOptionsRequest.parseFrom(body), session));
        case "CancelFlightInfo" ->
            send(call, cancel(Flight.CancelFlightInfoRequest.parseFrom(body).getInfo(), session));
        case "RenewFlightEndpoint" -> {
          Flight.FlightEndpoint endpoint =
              Flight.RenewFlightEndpointRequest.parseFrom(body).getEndpoint();
          results.renew(ticketOf(endpoint), session.rights().badge());
          send(call, endpoint);
        }
        case "CreatePreparedStatement", "ClosePreparedStatement" ->
            manage(Commands.parse(body), call, login);
        default -> throw Commands.unsupported(action.getType());
      }
    } catch (InvalidProtocolBufferException e) {
      throw Commands.malformed(e);
    }
  }

  private Message logOut(IncomingCall call) {
    logins.logOut(call);
    return Flight.CloseSessionResult.newBuilder()
        .setStatus(Flight.CloseSessionResult.Status.CLOSED)
        .build();
  }

  /** All the endpoints of a query share one lease, so any ticket stands for it. */
  private Message cancel(Flight.FlightInfo info, Session session) {
    String ticket = info.getEndpointCount() == 0 ? "" : ticketOf(info.getEndpoint(0));
    boolean leased = ticket.startsWith(ScanTokens.PREFIX);
    if (leased) {
      results.cancel(ticket, session);
    }
    return Flight.CancelFlightInfoResult.newBuilder()
        .setStatus(
            leased
                ? Flight.CancelStatus.CANCEL_STATUS_CANCELLED
                : Flight.CancelStatus.CANCEL_STATUS_NOT_CANCELLABLE)
        .build();
  }

  private static String ticketOf(Flight.FlightEndpoint endpoint) {
    return endpoint.getTicket().getTicket().toStringUtf8();
  }

  private static void manage(Message command, IncomingCall call, Login login) {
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
