package dev.stele.engine.storage.encoding;

import dev.stele.engine.vector.Capacity;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing array of bytes. {@link ByteSource} reads what it writes, and specifies the forms. */
public final class ByteSink {
  private static final int MAX_VARINT_BYTES = 10;

  private byte[] bytes = new byte[64];
  private int size;

  /** The bytes so far, at the start of an array that is valid until the next write. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public void writeByte(int value) {
    reserve(1)[size++] = (byte) value;
  }

  public void writeInt(int value) {
    Bytes.putInt(reserve(Integer.BYTES), size, value);
    size += Integer.BYTES;
  }

  public void writeUnsigned(long value) {
    byte[] out = reserve(MAX_VARINT_BYTES);
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out[size++] = (byte) (rest | 0x80);
    }
    out[size++] = (byte) rest;
  }

  public void writeSigned(long value) {
    writeUnsigned((value << 1) ^ (value >> 63));
  }

  public void writeString(String value) {
    byte[] text = value.getBytes(StandardCharsets.UTF_8);
    writeUnsigned(text.length);
    writeBytes(text, 0, text.length);
  }

  public void writeSection(ByteSink section) {
    writeUnsigned(section.size);
    writeBytes(section.bytes, 0, section.size);
  }

  public void writeBytes(byte[] source, int start, int length) {
    System.arraycopy(source, start, reserve(length), size, length);
    size += length;
  }

  /** The array, with room for this many bytes after {@link #size} and a long to spare. */
  byte[] reserve(long count) {
    long needed = size + count + Long.BYTES;
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, Capacity.grow(bytes.length, needed));
    }
    return bytes;
  }

  /** Takes in bytes that were written straight to the array, or drops the last ones. */
  void resize(int newSize) {
    size = newSize;
  }
}
