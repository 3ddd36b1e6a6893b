package dev.stele.server.flight;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.stele.api.error.SteleException;
import dev.stele.client.arrow.ArrowMessage;
import dev.stele.client.arrow.ArrowTypes;
import dev.stele.client.wire.Reply;
import dev.stele.engine.session.Session;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.statement.Result;
import java.util.List;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.jspecify.annotations.Nullable;

/**
 * Serves the Flight SQL calls that read. A statement is executed by GetFlightInfo and by nothing
 * else, so one with side effects runs once however often its schema or its ticket is fetched.
 */
final class QueryCalls {
  private static final long UNKNOWN = -1;
  private static final String THIS_SERVER = "arrow-flight-reuse-connection://?";

  private final LeasedResults results;

  /** Begins the location of every node. */
  private final String scheme;

  QueryCalls(LeasedResults results, String scheme) {
    this.scheme = scheme;
    this.results = results;
  }

  void getFlightInfo(IncomingCall call, Login login) {
    Flight.FlightDescriptor descriptor = call.receiveRequired(Flight.FlightDescriptor.parser());
    Message command = Commands.parse(descriptor.getCmd());
    Login.Prepared statement = statement(command, login);
    Flight.FlightInfo.Builder info =
        Flight.FlightInfo.newBuilder()
            .setFlightDescriptor(descriptor)
            .setTotalRecords(UNKNOWN)
            .setTotalBytes(UNKNOWN);
    if (statement == null) {
      info.setSchema(ArrowOutput.framed(Listings.schemaMessage(command)));
      info.addEndpoint(endpoint(descriptor.getCmd(), List.of()));
    } else {
      Session session = login.session();
      Result.Rows rows =
          OpenedRows.of(
              session.execute(statement.sql(), statement.parameters(), call.newCancellation()));
      for (Reply.Part part : results.lease(rows, session.rights().badge(), false)) {
        info.addEndpoint(endpoint(ByteString.copyFromUtf8(part.ticket()), part.locations()));
      }
      info.setSchema(ArrowOutput.framed(schema(rows.columns())));
    }
    call.send(info.build());
  }

  void getSchema(IncomingCall call, Login login) {
    Message command =
        Commands.parse(call.receiveRequired(Flight.FlightDescriptor.parser()).getCmd());
    Login.Prepared statement = statement(command, login);
    ArrowMessage schema;
    if (statement == null) {
      schema = Listings.schemaMessage(command);
    } else {
      List<ResultColumn> columns = login.session().describe(statement.sql()).columns();
      schema = schema(columns.isEmpty() ? OpenedRows.COUNT_COLUMNS : columns);
    }
    call.send(Flight.SchemaResult.newBuilder().setSchema(ArrowOutput.framed(schema)).build());
  }

  void doGet(IncomingCall call, Login login) {
    ByteString ticket = call.receiveRequired(Flight.Ticket.parser()).getTicket();
    String text = ticket.toStringUtf8();
    if (text.startsWith(ScanTokens.PREFIX)) {
      results.read(text, login.session(), rows -> send(rows, call));
    } else {
      Listings.send(listing(ticket), login.session().browser(), call);
    }
  }

  static ArrowMessage schema(List<ResultColumn> columns) {
    return ArrowTypes.schema(ArrowOutput.columns(columns));
  }

  private static void send(Result.Rows rows, IncomingCall call) {
    call.send(null, schema(rows.columns()));
    ArrowMessage last = ArrowOutput.stream(rows, call, batch -> call.send(null, batch));
    call.send(null, last);
  }

  /** The ticket of a listing is its command, which grants nothing that the session lacks. */
  private static Message listing(ByteString ticket) {
    try {
      return Commands.parse(ticket);
    } catch (SteleException _) {
      throw ScanTokens.invalid();
    }
  }

  private static Login.@Nullable Prepared statement(Message command, Login login) {
    return switch (command) {
      case FlightSql.CommandStatementQuery query -> new Login.Prepared(query.getQuery(), List.of());
      case FlightSql.CommandPreparedStatementQuery query ->
          login.prepared(query.getPreparedStatementHandle());
      default -> null;
    };
  }

  /** No location means this server, which is otherwise listed last, for a client's last resort. */
  private Flight.FlightEndpoint endpoint(ByteString ticket, List<String> locations) {
    Flight.FlightEndpoint.Builder endpoint =
        Flight.FlightEndpoint.newBuilder().setTicket(Flight.Ticket.newBuilder().setTicket(ticket));
    locations.forEach(address -> endpoint.addLocationBuilder().setUri(scheme + address));
    if (!locations.isEmpty()) {
      endpoint.addLocationBuilder().setUri(THIS_SERVER);
    }
    return endpoint.build();
  }
}
