package dev.stele.server.flight;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.client.define.Sql;
import dev.stele.engine.session.Session;
import dev.stele.engine.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.Flight.SetSessionOptionsResult.ErrorValue;

/** Flight's session options: {@code catalog}, {@code schema} and whatever SET takes. */
final class SessionOptions {
  private static final String CATALOG = "catalog";
  private static final String SCHEMA = "schema";

  private SessionOptions() {}

  static Flight.GetSessionOptionsResult get(Session session) {
    Map<String, String> options = new HashMap<>(session.changedSettings());
    options.remove(TableName.CURRENT_CATALOG);
    options.put(CATALOG, session.catalogName());
    session.database().ifPresent(database -> options.put(SCHEMA, database));
    Flight.GetSessionOptionsResult.Builder result = Flight.GetSessionOptionsResult.newBuilder();
    options.forEach(
        (name, value) ->
            result.putSessionOptions(
                name, Flight.SessionOptionValue.newBuilder().setStringValue(value).build()));
    return result.build();
  }

  /** In order of name, so that the catalog is set before the schema. */
  static Flight.SetSessionOptionsResult set(
      Flight.SetSessionOptionsRequest request, Session session) {
    Flight.SetSessionOptionsResult.Builder result = Flight.SetSessionOptionsResult.newBuilder();
    new TreeMap<>(request.getSessionOptionsMap())
        .forEach(
            (name, value) -> {
              try {
                set(name, text(value), session);
              } catch (SteleException _) {
                boolean known = name.equals(CATALOG) || name.equals(SCHEMA) || Settings.has(name);
                result.putErrors(
                    name,
                    Flight.SetSessionOptionsResult.Error.newBuilder()
                        .setValue(known ? ErrorValue.INVALID_VALUE : ErrorValue.INVALID_NAME)
                        .build());
              }
            });
    return result.build();
  }

  private static void set(String name, String value, Session session) {
    switch (name) {
      case CATALOG -> session.execute("SWITCH " + Sql.name(value)).close();
      case SCHEMA -> session.use(value);
      default -> session.set(name, value);
    }
  }

  private static String text(Flight.SessionOptionValue value) {
    return switch (value.getOptionValueCase()) {
      case STRING_VALUE -> value.getStringValue();
      case BOOL_VALUE -> Boolean.toString(value.getBoolValue());
      case INT64_VALUE -> Long.toString(value.getInt64Value());
      case DOUBLE_VALUE -> Double.toString(value.getDoubleValue());
      case OPTIONVALUE_NOT_SET -> "DEFAULT";
      case STRING_LIST_VALUE ->
          throw new SteleException(ErrorCode.INVALID_SETTING, "No setting is a list");
    };
  }
}
