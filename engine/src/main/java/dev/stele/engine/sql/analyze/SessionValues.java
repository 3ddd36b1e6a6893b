package dev.stele.engine.sql.analyze;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDefault;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions whose value is fixed for the length of a statement. It notes each that is read. */
final class SessionValues {
  private static final int DATE_LENGTH = "2024-01-31 ".length();

  private final SessionFacts facts;
  private final Premises.Recorder premises;

  SessionValues(SessionFacts facts, Premises.Recorder premises) {
    this.facts = facts;
    this.premises = premises;
  }

  ZoneId zone() {
    return facts.zone();
  }

  /** The function's value; null if it is not one of these. */
  @Nullable Literal call(String function, List<Expression> arguments) {
    Literal value = valueOf(function, arguments, facts);
    if (value != null) {
      premises.add(new Premises.Reading(other -> valueOf(function, arguments, other), value));
    }
    return value;
  }

  /** As {@link SessionFacts#variables}. */
  Literal variable(String name) {
    Literal value = facts.variables().apply(name);
    premises.add(new Premises.Reading(other -> other.variables().apply(name), value));
    return value;
  }

  private static @Nullable Literal valueOf(
      String function, List<Expression> arguments, SessionFacts facts) {
    Literal value =
        switch (function) {
          case "now", "current_timestamp", "localtime", "localtimestamp", "sysdate" ->
              now(facts, DataType.datetime(precision(function, arguments)));
          case "curdate", "current_date" -> now(facts, DataType.DATE);
          case "curtime", "current_time" ->
              Literal.of(now(facts, DataType.datetime(0)).text().substring(DATE_LENGTH));
          case "utc_timestamp" -> at(utc(facts), DataType.datetime(precision(function, arguments)));
          case "utc_date" -> at(utc(facts), DataType.DATE);
          case "unix_timestamp" ->
              arguments.isEmpty() ? Literal.of(facts.now().toEpochSecond()) : null;
          case "database", "schema" -> new Literal(DataType.STRING, facts.database());
          case "current_catalog" -> Literal.of(facts.catalog());
          case "user", "current_user", "session_user" -> Literal.of(facts.user());
          case "connection_id" -> facts.variables().apply("pseudo_thread_id");
          case "version" -> Literal.of(facts.version());
          default -> null;
        };
    if (value != null && value.type().kind() != TypeKind.DATETIME && !arguments.isEmpty()) {
      throw new SteleException(ErrorCode.TYPE_MISMATCH, function + "() takes no arguments");
    }
    return value;
  }

  /** What DEFAULT stands for. */
  Literal defaultOf(ColumnDescriptor column) {
    return switch (column.defaultValue()) {
      case null -> Literal.nullOf(column.type());
      case ColumnDefault.Constant constant -> constant.value();
      case ColumnDefault.CurrentTime _ -> now(facts, column.type());
    };
  }

  private static Literal now(SessionFacts facts, DataType type) {
    return at(facts.now().toLocalDateTime(), type);
  }

  private static LocalDateTime utc(SessionFacts facts) {
    return LocalDateTime.ofInstant(facts.now().toInstant(), ZoneOffset.UTC);
  }

  /** A time, cut to a DATE or DATETIME type. */
  private static Literal at(LocalDateTime time, DataType type) {
    if (type.kind() == TypeKind.DATE) {
      return new Literal(type, time.toLocalDate().toEpochDay());
    }
    long micros = ChronoUnit.MICROS.between(LocalDate.EPOCH.atStartOfDay(), time);
    long step = Math.powExact(10L, DataType.MAX_DATETIME_PRECISION - type.precision());
    return new Literal(type, micros - Math.floorMod(micros, step));
  }

  private static int precision(String function, List<Expression> arguments) {
    if (arguments.isEmpty()) {
      return 0;
    }
    if (arguments.size() == 1
        && arguments.getFirst() instanceof Literal digits
        && digits.type().kind().isInteger()
        && digits.value() instanceof Long count
        && count >= 0
        && count <= DataType.MAX_DATETIME_PRECISION) {
      return count.intValue();
    }
    throw new SteleException(
        ErrorCode.INVALID_ARGUMENT, function + "() takes a constant number of digits, from 0 to 6");
  }
}
