package dev.stele.engine.storage.segment;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.ByteSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The end of a segment, which says what its pages are. Parts are left unread until they are needed.
 *
 * <pre>
 * unsigned  rows
 * section   {@link KeyIndex}
 * unsigned  columns, and for each:
 *   unsigned  its id
 *   string    its type, as in SQL
 *   section   {@link SegmentColumn}
 * int       the format's version
 * int       the footer's length, up to and including this field
 * int       CRC32C of those bytes
 * int       the bytes "STSG"
 * </pre>
 *
 * <p>The last four fields are the same in every version. Readers ignore bytes after the last field
 * that they know in a section, so optional indexes can be added there.
 */
final class Footer {
  private static final String PART = "the footer";
  private static final int VERSION = 1;
  private static final int MAGIC = 'S' | ('T' << 8) | ('S' << 16) | ('G' << 24);
  private static final int TRAILER_BYTES = 4 * Integer.BYTES;
  private static final int UNCHECKED_BYTES = 2 * Integer.BYTES;

  private final SegmentBytes segment;
  private final ByteSource keyIndex;
  private final Map<Integer, Column> columns = new HashMap<>();

  private record Column(String type, ByteSource directory) {}

  Footer(SegmentBytes segment) {
    this.segment = segment;
    ByteSource in = new ByteSource(readChecked(segment), 0);
    long rowCount = in.readUnsigned();
    if (rowCount != segment.rowCount()) {
      throw segment.corrupt(PART, 0, mismatch("a row count of", segment.rowCount(), rowCount));
    }
    keyIndex = in.readSection();
    for (int left = in.readCount(); left > 0; left--) {
      columns.put(in.readCount(), new Column(in.readString(), in.readSection()));
    }
  }

  static ByteSink write(
      int rowCount, ByteSink keyIndex, List<ColumnDescriptor> columns, List<ByteSink> directories) {
    ByteSink out = new ByteSink();
    out.writeUnsigned(rowCount);
    out.writeSection(keyIndex);
    out.writeUnsigned(columns.size());
    for (int position = 0; position < columns.size(); position++) {
      out.writeUnsigned(columns.get(position).id());
      out.writeString(columns.get(position).type().toString());
      out.writeSection(directories.get(position));
    }
    out.writeInt(VERSION);
    out.writeInt(out.size() + Integer.BYTES);
    out.writeInt(PageRef.checksum(out.array(), 0, out.size()));
    out.writeInt(MAGIC);
    return out;
  }

  ByteSource keyIndex() {
    return keyIndex.copy();
  }

  ByteSource directory(ColumnDescriptor column) {
    Column stored = columns.get(column.id());
    if (stored == null || !stored.type().equals(column.type().toString())) {
      throw segment.corrupt(
          SegmentBytes.partOf(column),
          0,
          mismatch("type", column.type(), stored == null ? "no such column" : stored.type()));
    }
    return stored.directory().copy();
  }

  private static byte[] readChecked(SegmentBytes segment) {
    long at = segment.length() - TRAILER_BYTES;
    ByteSource trailer = new ByteSource(segment.read(PART, at, TRAILER_BYTES), 0);
    int version = trailer.readInt();
    int length = trailer.readInt();
    int checksum = trailer.readInt();
    int magic = trailer.readInt();
    if (magic != MAGIC) {
      throw segment.corrupt(
          PART, at, "expected the mark %08x, but found %08x".formatted(MAGIC, magic));
    }
    long room = segment.length() - UNCHECKED_BYTES;
    if (length < 0 || length > room) {
      throw segment.corrupt(PART, at, mismatch("a length of at most", room, length));
    }
    byte[] bytes = segment.read(PART, new PageRef(room - length, length, checksum));
    if (version != VERSION) {
      throw segment.unsupported(PART, at, mismatch("format version", VERSION, version));
    }
    return bytes;
  }

  private static String mismatch(String what, Object expected, Object found) {
    return "expected " + what + " " + expected + ", but found " + found;
  }
}
