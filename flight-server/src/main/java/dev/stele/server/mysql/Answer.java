package dev.stele.server.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/** The packets of an answer, as they are written. For one thread at a time. */
final class Answer {
  private static final int OK = 0;
  private static final int END = 0xFE;
  private static final int ERROR = 0xFF;
  private static final int MOST_MESSAGE_CHARACTERS = 4096;

  private ByteBuf out = Unpooled.buffer();
  private int sequence;
  private int start;

  /** Numbers the next packets as the answer to this one. */
  void replyTo(Packet packet) {
    sequence = packet.sequence() + 1;
  }

  Answer begin() {
    start = out.writerIndex();
    out.writeInt(0);
    return this;
  }

  Answer integer(long value, int width) {
    for (int i = 0; i < width; i++) {
      out.writeByte((int) (value >>> (i * Byte.SIZE)));
    }
    return this;
  }

  /** A count, in as few bytes as the protocol has for it. */
  Answer count(long value) {
    if (value < 0xFB) {
      return integer(value, 1);
    }
    if (value <= 0xFFFFFF) {
      return value <= 0xFFFF
          ? integer(0xFC, 1).integer(value, 2)
          : integer(0xFD, 1).integer(value, 3);
    }
    return integer(0xFE, 1).integer(value, 8);
  }

  Answer bytes(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }

  Answer counted(byte[] bytes, int from, int length) {
    count(length);
    out.writeBytes(bytes, from, length);
    return this;
  }

  Answer counted(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return counted(bytes, 0, bytes.length);
  }

  Answer terminated(String text) {
    return bytes(text.getBytes(UTF_8)).integer(0, 1);
  }

  /** Ends the packet, in several frames if it is too long for one. */
  void end() {
    int body = start + PacketDecoder.HEADER_BYTES;
    int length = out.writerIndex() - body;
    out.setMediumLE(start, Math.min(length, PacketDecoder.FULL_FRAME));
    out.setByte(body - 1, sequence++);
    if (length >= PacketDecoder.FULL_FRAME) {
      byte[] rest = new byte[length - PacketDecoder.FULL_FRAME];
      out.getBytes(body + PacketDecoder.FULL_FRAME, rest)
          .writerIndex(body + PacketDecoder.FULL_FRAME);
      begin().bytes(rest).end();
    }
  }

  void ok(long rows, int status, int warnings) {
    begin().integer(OK, 1).count(rows).count(0).integer(status, 2).integer(warnings, 2).end();
  }

  /** Ends a list of columns or of rows. */
  void endOfList(int status) {
    begin().integer(END, 1).integer(0, 2).integer(status, 2).end();
  }

  void error(SteleException failure) {
    String message = failure.getMessage();
    String shown = message.substring(0, Math.min(message.length(), MOST_MESSAGE_CHARACTERS));
    begin().integer(ERROR, 1).integer(numberOf(failure.code()), 2);
    bytes(("#" + failure.code().sqlState() + shown).getBytes(UTF_8)).end();
  }

  int size() {
    return out.writerIndex();
  }

  /** The whole packets so far. */
  ByteBuf take() {
    ByteBuf taken = out;
    out = Unpooled.buffer();
    return taken;
  }

  /** MySQL's number for the nearest of its errors. */
  private static int numberOf(ErrorCode code) {
    return switch (code) {
      case DATABASE_EXISTS -> 1007;
      case AUTHENTICATION_FAILED -> 1045;
      case NULL_NOT_ALLOWED -> 1048;
      case DATABASE_NOT_FOUND -> 1049;
      case TABLE_EXISTS -> 1050;
      case COLUMN_NOT_FOUND -> 1054;
      case LABEL_EXISTS -> 1062;
      case SYNTAX_ERROR -> 1064;
      case ACCESS_DENIED -> 1142;
      case TABLE_NOT_FOUND -> 1146;
      case INVALID_SETTING -> 1193;
      case CONFLICT -> 1213;
      case NOT_SUPPORTED -> 1235;
      case NUMERIC_OVERFLOW -> 1264;
      case FUNCTION_NOT_FOUND -> 1305;
      case CANCELLED -> 1317;
      case INVALID_VALUE -> 1366;
      case STRING_TOO_LONG -> 1406;
      default -> 1105;
    };
  }
}
