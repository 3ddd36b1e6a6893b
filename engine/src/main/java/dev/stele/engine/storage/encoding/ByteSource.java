package dev.stele.engine.storage.encoding;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Reads the forms that every layout is made of.
 *
 * <pre>
 * byte      8 bits
 * int       32 bits, little-endian
 * unsigned  7 bits to a byte, lowest first; the top bit says that another byte follows
 * signed    an unsigned: 0, -1, 1, -2 ... are 0, 1, 2, 3 ...
 * section   its length as an unsigned, then that many bytes
 * string    a section of UTF-8
 * </pre>
 */
public final class ByteSource {
  private final byte[] bytes;
  private int position;

  public ByteSource(byte[] bytes, int position) {
    this.bytes = bytes;
    this.position = position;
  }

  /** Another reader, at this one's position. */
  public ByteSource copy() {
    return new ByteSource(bytes, position);
  }

  public int readByte() {
    return bytes[position++] & 0xFF;
  }

  public int readInt() {
    return Bytes.getInt(bytes, skip(Integer.BYTES));
  }

  public long readUnsigned() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** An unsigned that fits an int. */
  public int readCount() {
    return Math.toIntExact(readUnsigned());
  }

  public long readSigned() {
    long value = readUnsigned();
    return (value >>> 1) ^ -(value & 1);
  }

  public String readString() {
    int length = readCount();
    return new String(bytes, skip(length), length, StandardCharsets.UTF_8);
  }

  /** Steps over a section, and returns a reader at its start. */
  public ByteSource readSection() {
    return new ByteSource(bytes, skip(readCount()));
  }

  /** Steps over a section, and returns a view of it. */
  public ByteBuffer readBuffer() {
    int length = readCount();
    return ByteBuffer.wrap(bytes, skip(length), length).slice();
  }

  /** The int that comes after this many others, without moving. */
  public int peekInt(int index) {
    return Bytes.getInt(bytes, position + index * Integer.BYTES);
  }

  /** The heap that the bytes take, read or not. */
  public long retainedBytes() {
    return bytes.length;
  }

  byte[] array() {
    return bytes;
  }

  /** Steps over bytes, and returns where in the array they start. */
  int skip(int count) {
    position += count;
    return position - count;
  }
}
