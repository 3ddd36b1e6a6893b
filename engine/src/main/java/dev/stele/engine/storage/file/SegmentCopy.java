package dev.stele.engine.storage.file;

import java.io.IOException;

/** The bytes of one segment in one place. Offsets count from the segment's start. */
public interface SegmentCopy {
  /** Fills the array from this offset; fails with an EOFException if the copy is too short. */
  void read(long offset, byte[] target) throws IOException;

  /** Where this byte is, for messages, such as {@code offset 12 of a.seg}. */
  String place(long offset);

  /** A segment that begins at this position of a file. */
  static SegmentCopy in(SegmentFiles files, long fileId, long position) {
    return new SegmentCopy() {
      @Override
      public void read(long offset, byte[] target) throws IOException {
        files.read(fileId, position + offset, target);
      }

      @Override
      public String place(long offset) {
        return "offset " + (position + offset) + " of " + files.describe(fileId);
      }
    };
  }
}
