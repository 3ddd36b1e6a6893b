package dev.stele.engine.storage.segment;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.vector.Batch;
import java.io.EOFException;
import java.io.IOException;

/**
 * Reads and checks the bytes of a segment, and words the errors. Offsets count from the segment's
 * start.
 */
final class SegmentBytes {
  private final SegmentRef ref;
  private final SegmentFiles files;
  private volatile TableDescriptor table;

  /** What is being read. It is put into words only for an error, with the names of that time. */
  interface Part {
    Part FOOTER = _ -> "the footer";

    String describe(TableDescriptor table);

    static Part column(int columnId) {
      return table ->
          table.columns().stream()
              .filter(column -> column.id() == columnId)
              .map(column -> "column '" + column.name() + "'")
              .findAny()
              .orElse("a dropped column");
    }

    static Part index(int columnId) {
      return table -> "an index on " + column(columnId).describe(table);
    }
  }

  SegmentBytes(TableDescriptor table, SegmentRef ref, SegmentFiles files) {
    this.table = table;
    this.ref = ref;
    this.files = files;
  }

  /** Words later errors with this version's names. */
  void useNamesOf(TableDescriptor version) {
    table = version;
  }

  long length() {
    return ref.length();
  }

  long rowCount() {
    return ref.rowCount();
  }

  int rowCount(int block) {
    return (int) Math.min(Batch.MAX_ROWS, rowCount() - (long) block * Batch.MAX_ROWS);
  }

  int blockCount() {
    return (int) Math.ceilDiv(rowCount(), Batch.MAX_ROWS);
  }

  byte[] read(Part part, PageRef page) {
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

  byte[] read(Part part, long offset, int length) {
    try {
      byte[] bytes = new byte[length];
      files.read(ref.fileId(), ref.offset() + offset, bytes);
      return bytes;
    } catch (EOFException e) {
      throw corrupt(part, offset, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, describe(part, offset) + e.getMessage(), e);
    }
  }

  SteleException corrupt(Part part, long offset, String finding) {
    return new SteleException(
        ErrorCode.CORRUPT_DATA,
        describe(part, offset)
            + finding
            + ". The file is damaged: restore it from a copy, or load the table again.");
  }

  SteleException unsupported(Part part, long offset, String finding) {
    return new SteleException(
        ErrorCode.UNSUPPORTED_FORMAT,
        describe(part, offset) + finding + ". A newer release of Stele wrote it: upgrade.");
  }

  private String describe(Part part, long offset) {
    return "Cannot read %s of table %s, at offset %d of %s: "
        .formatted(
            part.describe(table),
            table.name(),
            ref.offset() + offset,
            files.describe(ref.fileId()));
  }
}
