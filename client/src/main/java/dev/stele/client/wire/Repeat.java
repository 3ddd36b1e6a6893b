package dev.stele.client.wire;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs again the statement in one of an exchange's slots, and is answered as a {@link
 * Request.Execute} is. Each end puts the text of an Execute in its {@linkplain #slotOf slot}, so a
 * prepared statement's text crosses once. A Repeat is a message with no metadata and this body:
 *
 * <pre>
 * byte  the slot
 * byte  the number of parameters, and for each:
 *   byte, char, byte  its type: the kind's ordinal, the precision and the scale
 *   byte              its form: NULL, LONG, DOUBLE, TEXT or WIDE
 *   the value         none; 8 bytes; 8 bytes; a char count and UTF-16; a byte count and the bytes
 * </pre>
 */
public record Repeat(int slot, List<Literal> parameters) {
  public static final int SLOTS = 64;

  /** The slot of every statement whose text is not kept. */
  public static final int UNKEPT = 0;

  private static final int MAX_CHARACTERS = 4096;
  private static final TypeKind[] KINDS = TypeKind.values();
  private static final int BYTES_OF_NUMBER = 24;
  private static final byte NULL = 0;
  private static final byte LONG = 1;
  private static final byte DOUBLE = 2;
  private static final byte TEXT = 3;
  private static final byte WIDE = 4;

  /** Only a short statement with a few short parameters is kept. */
  public static int slotOf(String sql, List<Literal> parameters) {
    if (parameters.isEmpty() || parameters.size() > Byte.MAX_VALUE) {
      return UNKEPT;
    }
    for (Literal parameter : parameters) {
      if ((parameter.value() instanceof String text && text.length() > MAX_CHARACTERS)
          || (parameter.value() instanceof BigInteger wide && wide.bitLength() >= 2 * Long.SIZE)) {
        return UNKEPT;
      }
    }
    return sql.length() > MAX_CHARACTERS ? UNKEPT : 1 + Math.floorMod(sql.hashCode(), SLOTS - 1);
  }

  public static Repeat read(ByteBuffer body) {
    try {
      int slot = Objects.checkIndex(body.get(), SLOTS);
      Literal[] parameters = new Literal[Objects.checkIndex(body.get(), Byte.MAX_VALUE + 1)];
      for (int i = 0; i < parameters.length; i++) {
        DataType type = new DataType(KINDS[body.get()], body.getChar(), body.get());
        parameters[i] = new Literal(type, readValue(body));
      }
      return new Repeat(slot, List.of(parameters));
    } catch (RuntimeException e) {
      throw new SteleException(ErrorCode.MALFORMED_INPUT, "Received a malformed request", e);
    }
  }

  ByteBuffer write() {
    int capacity = 2;
    for (Literal parameter : parameters) {
      capacity += BYTES_OF_NUMBER + (parameter.value() instanceof String s ? 2 * s.length() : 0);
    }
    ByteBuffer out = ByteBuffer.allocate(capacity).put((byte) slot).put((byte) parameters.size());
    for (Literal parameter : parameters) {
      DataType type = parameter.type();
      out.put((byte) type.kind().ordinal()).putChar((char) type.precision());
      writeValue(parameter.value(), out.put((byte) type.scale()));
    }
    return out.flip();
  }

  private static void writeValue(@Nullable Object value, ByteBuffer out) {
    if (value instanceof Long number) {
      out.put(LONG).putLong(number);
    } else if (value instanceof Double number) {
      out.put(DOUBLE).putDouble(number);
    } else if (value instanceof String text) {
      out.put(TEXT).putChar((char) text.length()).asCharBuffer().put(text);
      out.position(out.position() + 2 * text.length());
    } else if (value instanceof BigInteger wide) {
      byte[] bytes = wide.toByteArray();
      out.put(WIDE).put((byte) bytes.length).put(bytes);
    } else {
      out.put(NULL);
    }
  }

  private static @Nullable Object readValue(ByteBuffer in) {
    byte form = in.get();
    return switch (form) {
      case NULL -> null;
      case LONG -> Long.valueOf(in.getLong());
      case DOUBLE -> Double.valueOf(in.getDouble());
      case TEXT -> {
        char[] text = new char[in.getChar()];
        in.asCharBuffer().get(text);
        in.position(in.position() + 2 * text.length);
        yield new String(text);
      }
      case WIDE -> {
        byte[] bytes = new byte[in.get()];
        in.get(bytes);
        yield new BigInteger(bytes);
      }
      default -> throw new IllegalArgumentException("Unknown form of value " + form);
    };
  }
}
