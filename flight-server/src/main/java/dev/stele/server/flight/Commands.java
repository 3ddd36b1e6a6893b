package dev.stele.server.flight;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.List;
import org.apache.arrow.flight.sql.impl.FlightSql;

/** Reads the Flight SQL commands that Stele supports. */
final class Commands {
  private static final List<Class<? extends Message>> SUPPORTED =
      List.of(
          FlightSql.CommandStatementQuery.class,
          FlightSql.CommandStatementUpdate.class,
          FlightSql.CommandStatementIngest.class,
          FlightSql.CommandPreparedStatementQuery.class,
          FlightSql.CommandPreparedStatementUpdate.class,
          FlightSql.ActionCreatePreparedStatementRequest.class,
          FlightSql.ActionClosePreparedStatementRequest.class,
          FlightSql.CommandGetCatalogs.class,
          FlightSql.CommandGetDbSchemas.class,
          FlightSql.CommandGetTables.class,
          FlightSql.CommandGetTableTypes.class,
          FlightSql.CommandGetPrimaryKeys.class,
          FlightSql.CommandGetImportedKeys.class,
          FlightSql.CommandGetExportedKeys.class,
          FlightSql.CommandGetCrossReference.class,
          FlightSql.CommandGetXdbcTypeInfo.class,
          FlightSql.CommandGetSqlInfo.class);

  private Commands() {}

  static Message parse(ByteString packed) {
    try {
      Any any = Any.parseFrom(packed);
      for (Class<? extends Message> type : SUPPORTED) {
        if (any.is(type)) {
          return withoutTransaction(any.unpack(type));
        }
      }
      throw unsupported(any.getTypeUrl().substring(any.getTypeUrl().lastIndexOf('.') + 1));
    } catch (InvalidProtocolBufferException e) {
      throw malformed(e);
    }
  }

  static SteleException unsupported(Message command) {
    return unsupported(command.getDescriptorForType().getName());
  }

  static SteleException unsupported(String command) {
    return new SteleException(
        ErrorCode.NOT_SUPPORTED, "Stele does not support '" + command + "' in this Flight call");
  }

  static SteleException malformed(InvalidProtocolBufferException cause) {
    return new SteleException(
        ErrorCode.MALFORMED_INPUT, "Expected a Flight SQL message: " + cause.getMessage(), cause);
  }

  private static Message withoutTransaction(Message command) {
    var transaction = command.getDescriptorForType().findFieldByName("transaction_id");
    if (transaction != null && !command.getField(transaction).equals(ByteString.EMPTY)) {
      throw new SteleException(
          ErrorCode.NOT_SUPPORTED, "Over Flight SQL each statement commits by itself");
    }
    return command;
  }
}
