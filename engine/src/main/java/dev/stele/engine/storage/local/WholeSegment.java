package dev.stele.engine.storage.local;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentCopy;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/** Reads a copy of a segment from start to end, and checks it against the segment's checksum. */
public final class WholeSegment {
  private static final int PIECE_BYTES = 1 << 20;

  private WholeSegment() {}

  /** Fails with IO_ERROR or CORRUPT_DATA, after the consumer may have had wrong bytes. */
  public static void read(SegmentRef segment, SegmentCopy copy, Consumer<byte[]> pieces) {
    CRC32C crc = new CRC32C();
    byte[] piece = {};
    for (long at = 0; at < segment.length(); at += piece.length) {
      int length = (int) Math.min(PIECE_BYTES, segment.length() - at);
      piece = length == piece.length ? piece : new byte[length];
      try {
        copy.read(at, piece);
      } catch (IOException e) {
        throw new SteleException(ErrorCode.IO_ERROR, "Cannot read " + copy.place(at) + ": " + e, e);
      }
      crc.update(piece);
      pieces.accept(piece);
    }
    if ((int) crc.getValue() != segment.checksum()) {
      throw new SteleException(
          ErrorCode.CORRUPT_DATA,
          "The segment of tablet %d at %s is damaged: expected checksum %08x, but found %08x"
              .formatted(segment.tabletId(), copy.place(0), segment.checksum(), crc.getValue()));
    }
  }

  static boolean isSound(SegmentRef segment, SegmentCopy copy) {
    try {
      read(segment, copy, _ -> {});
      return true;
    } catch (SteleException _) {
      return false;
    }
  }
}
