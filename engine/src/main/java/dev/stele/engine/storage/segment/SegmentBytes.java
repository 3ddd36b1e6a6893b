package dev.stele.engine.storage.segment;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentFiles;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ref.Reference;

/**
 * Reads and checks the bytes of a segment, and words the errors. Offsets count from the segment's
 * start, and a {@code part} says what is being read. Holding the reference keeps the file in place.
 */
final class SegmentBytes {
  private final TableName table;
  private final SegmentRef ref;
  private final SegmentFiles files;

  SegmentBytes(TableName table, SegmentRef ref, SegmentFiles files) {
    this.table = table;
    this.ref = ref;
    this.files = files;
  }

  static String partOf(ColumnDescriptor column) {
    return "column '" + column.name() + "'";
  }

  long length() {
    return ref.length();
  }

  long rowCount() {
    return ref.rowCount();
  }

  byte[] read(String part, PageRef page) {
    byte[] bytes = read(part, page.offset(), page.length());
    int checksum = PageRef.checksum(bytes, 0, bytes.length);
    if (checksum != page.checksum()) {
      throw corrupt(
          part,
          page.offset(),
          "expected checksum %08x, but found %08x".formatted(page.checksum(), checksum));
    }
    return bytes;
  }

  byte[] read(String part, long offset, int length) {
    try {
      byte[] bytes = new byte[length];
      files.read(ref.fileId(), ref.offset() + offset, bytes);
      return bytes;
    } catch (EOFException e) {
      throw corrupt(part, offset, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, describe(part, offset) + e.getMessage(), e);
    } finally {
      Reference.reachabilityFence(ref);
    }
  }

  SteleException corrupt(String part, long offset, String finding) {
    return new SteleException(
        ErrorCode.CORRUPT_DATA,
        describe(part, offset)
            + finding
            + ". The file is damaged: restore it from a copy, or load the table again.");
  }

  SteleException unsupported(String part, long offset, String finding) {
    return new SteleException(
        ErrorCode.UNSUPPORTED_FORMAT,
        describe(part, offset) + finding + ". A newer release of Stele wrote it: upgrade.");
  }

  private String describe(String part, long offset) {
    return "Cannot read %s of table %s, at offset %d of %s: "
        .formatted(part, table, ref.offset() + offset, files.describe(ref.fileId()));
  }
}
