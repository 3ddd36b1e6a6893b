package dev.stele.server.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.memory.MemoryReservation;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A client's packet, read from its start. Reading past its end fails with MALFORMED_INPUT. */
final class Packet implements AutoCloseable {
  private final byte[] bytes;
  private final int sequence;
  private final @Nullable MemoryReservation memory;
  private int position;

  Packet(byte[] bytes, int sequence, @Nullable MemoryReservation memory) {
    this.bytes = bytes;
    this.sequence = sequence;
    this.memory = memory;
  }

  int sequence() {
    return sequence;
  }

  int remaining() {
    return bytes.length - position;
  }

  void rewind() {
    position = 0;
  }

  int u8() {
    return (int) integer(1);
  }

  /** An unsigned integer of up to eight bytes. */
  long integer(int width) {
    int start = advance(width);
    long value = 0;
    for (int i = width - 1; i >= 0; i--) {
      value = value << Byte.SIZE | (bytes[start + i] & 0xFF);
    }
    return value;
  }

  byte[] bytes(long length) {
    int start = advance(length);
    return Arrays.copyOfRange(bytes, start, position);
  }

  /** Bytes after their count, which is one byte or else a mark and two, three or eight. */
  byte[] counted() {
    int first = u8();
    return bytes(
        switch (first) {
          case 0xFC -> integer(2);
          case 0xFD -> integer(3);
          case 0xFE -> integer(8);
          default -> first;
        });
  }

  byte[] rest() {
    return bytes(remaining());
  }

  /** Text up to a zero byte, or else to the end. */
  String terminated() {
    int end = position;
    while (end < bytes.length && bytes[end] != 0) {
      end++;
    }
    String text = text(bytes(end - position));
    position = Math.min(position + 1, bytes.length);
    return text;
  }

  static String text(byte[] utf8) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString();
    } catch (CharacterCodingException _) {
      throw malformed("its text is not UTF-8. Set the client's character set to utf8mb4");
    }
  }

  static SteleException malformed(String fault) {
    return new SteleException(ErrorCode.MALFORMED_INPUT, "A packet is malformed: " + fault);
  }

  @Override
  public void close() {
    if (memory != null) {
      memory.close();
    }
  }

  private int advance(long length) {
    if (length < 0 || length > remaining()) {
      throw malformed("it ends too soon");
    }
    int start = position;
    position += (int) length;
    return start;
  }
}
