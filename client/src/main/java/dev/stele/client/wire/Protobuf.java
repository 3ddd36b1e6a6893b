package dev.stele.client.wire;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The little of Protocol Buffers that a Flight client needs: fields of bytes, read without a copy.
 * The library itself copies them, and makes recent JVMs print a warning.
 */
public final class Protobuf {
  /** The most bytes that a field's tag and length take. */
  static final int MAX_PREFIX_BYTES = 7;

  static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

  private static final int VARINT = 0;
  private static final int BYTES = 2;
  private static final int DESCRIPTOR_OF_PATH = 1;

  private Protobuf() {}

  /** A message whose first field is this text: a Ticket, or an Action with no body. */
  public static byte[] textMessage(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    ByteBuffer out = ByteBuffer.allocate(fieldSize(1, bytes.length));
    putPrefix(out, 1, bytes.length);
    return out.put(bytes).array();
  }

  /** A FlightDescriptor that holds a path. */
  public static ByteBuffer pathDescriptor(List<String> path) {
    List<byte[]> parts = path.stream().map(part -> part.getBytes(StandardCharsets.UTF_8)).toList();
    ByteBuffer out =
        ByteBuffer.allocate(
            2 + parts.stream().mapToInt(part -> MAX_PREFIX_BYTES + part.length).sum());
    putVarint(out, 1 << 3 | VARINT);
    putVarint(out, DESCRIPTOR_OF_PATH);
    for (byte[] part : parts) {
      putPrefix(out, 3, part.length);
      out.put(part);
    }
    return out.flip();
  }

  /** The bytes of a message's first field, such as a PutResult's metadata. */
  public static ByteBuffer firstField(byte[] message) {
    return fields(message).getOrDefault(1, EMPTY);
  }

  /** Views of a message's fields of bytes, by field number. */
  static Map<Integer, ByteBuffer> fields(byte[] message) {
    Map<Integer, ByteBuffer> fields = new HashMap<>();
    ByteBuffer in = ByteBuffer.wrap(message);
    try {
      while (in.hasRemaining()) {
        int tag = getVarint(in);
        int value = getVarint(in);
        if ((tag & 7) == BYTES) {
          fields.put(tag >>> 3, in.slice(in.position(), value));
          in.position(in.position() + value);
        } else if ((tag & 7) != VARINT) {
          throw new IllegalArgumentException("Unexpected wire type " + (tag & 7));
        }
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new SteleException(ErrorCode.MALFORMED_INPUT, "Received a malformed Flight message", e);
    }
    return fields;
  }

  static int fieldSize(int field, int length) {
    return varintSize(field << 3) + varintSize(length) + length;
  }

  static void putPrefix(ByteBuffer out, int field, int length) {
    putVarint(out, field << 3 | BYTES);
    putVarint(out, length);
  }

  private static int varintSize(int value) {
    return (38 - Integer.numberOfLeadingZeros(value | 1)) / 7;
  }

  private static void putVarint(ByteBuffer out, int value) {
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      out.put((byte) (rest | 0x80));
    }
    out.put((byte) rest);
  }

  private static int getVarint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return (int) value;
      }
    }
  }
}
