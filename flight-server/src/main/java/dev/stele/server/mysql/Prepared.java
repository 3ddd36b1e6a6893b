package dev.stele.server.mysql;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.client.Literals;
import dev.stele.engine.settings.MySqlVariables;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A prepared statement, with the types that its client last sent and the values sent ahead. */
final class Prepared {
  private static final int UNSIGNED = 0x80;

  private final String sql;
  private final FieldType[] types;
  private final boolean[] unsigned;
  private final Map<Integer, ByteArrayOutputStream> longData = new HashMap<>();
  private long longBytes;
  private boolean typed;

  Prepared(String sql, int parameters) {
    this.sql = sql;
    this.types = new FieldType[parameters];
    this.unsigned = new boolean[parameters];
  }

  String sql() {
    return sql;
  }

  boolean hasLongData() {
    return !longData.isEmpty();
  }

  /** Takes a piece of a value. Too many are refused at the next run, which has an answer. */
  void append(Packet piece) {
    int parameter = (int) piece.integer(2);
    longBytes += piece.remaining();
    ByteArrayOutputStream value =
        longData.computeIfAbsent(parameter, _ -> new ByteArrayOutputStream());
    if (longBytes <= MySqlVariables.MAX_PACKET_BYTES) {
      value.writeBytes(piece.rest());
    }
  }

  void reset() {
    longData.clear();
    longBytes = 0;
  }

  /**
   * Reads the rest of a command to run it.
   *
   * <pre>
   * cursor:u8  repeats:u32  nulls:bit*  typed:u8  (type:u8 flags:u8)*, if typed  value*
   * </pre>
   */
  List<Literal> parameters(Packet command) {
    if (longBytes > MySqlVariables.MAX_PACKET_BYTES) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED, "The values are larger than max_allowed_packet");
    }
    if (types.length == 0) {
      return List.of();
    }
    var _ = command.bytes(1 + 4);
    BitSet nulls = BitSet.valueOf(command.bytes(Math.ceilDiv(types.length, Byte.SIZE)));
    if (command.u8() == 1) {
      for (int i = 0; i < types.length; i++) {
        types[i] = FieldType.of(command.u8());
        unsigned[i] = (command.u8() & UNSIGNED) != 0;
      }
      typed = true;
    }
    if (!typed) {
      throw Packet.malformed("it has values but no types");
    }
    List<Literal> values = new ArrayList<>();
    for (int i = 0; i < types.length; i++) {
      ByteArrayOutputStream ahead = longData.get(i);
      try {
        values.add(
            Literals.of(
                ahead != null
                    ? Packet.text(ahead.toByteArray())
                    : nulls.get(i) ? null : read(types[i], unsigned[i], command)));
      } catch (DateTimeException | NumberFormatException e) {
        throw new SteleException(
            ErrorCode.INVALID_VALUE,
            "Parameter %d is not valid: %s".formatted(i + 1, e.getMessage()),
            e);
      }
    }
    return values;
  }

  private static @Nullable Object read(FieldType type, boolean unsigned, Packet command) {
    return switch (type) {
      case NULL -> null;
      case TINY, SHORT, YEAR, INT24, LONG, LONGLONG -> {
        long bits = command.integer(type.width);
        int spare = Long.SIZE - type.width * Byte.SIZE;
        if (unsigned && bits < 0) {
          yield new BigInteger(Long.toUnsignedString(bits));
        }
        yield unsigned ? bits : bits << spare >> spare;
      }
      case FLOAT -> Float.intBitsToFloat((int) command.integer(type.width));
      case DOUBLE -> Double.longBitsToDouble(command.integer(type.width));
      case DECIMAL -> new BigDecimal(Packet.text(command.bytes(command.u8())));
      case DATE -> time(command).toLocalDate();
      case DATETIME, TIMESTAMP -> time(command);
      case TIME -> throw new SteleException(ErrorCode.NOT_SUPPORTED, "Stele has no TIME type");
      case TEXT -> Packet.text(command.counted());
    };
  }

  /** Its last fields are left out if they are zero. */
  private static LocalDateTime time(Packet command) {
    Packet fields = new Packet(Arrays.copyOf(command.counted(), 11), 0, null);
    return LocalDateTime.of(
            (int) fields.integer(2),
            fields.u8(),
            fields.u8(),
            fields.u8(),
            fields.u8(),
            fields.u8())
        .with(ChronoField.MICRO_OF_SECOND, fields.integer(4));
  }
}
