package dev.stele.engine.storage.segment;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentCopy;
import java.util.function.Function;

/** Finds the bytes of segments, on this node or another. Thread-safe. */
public interface SegmentSource {
  /**
   * Gives a reader one copy after another, for as long as it {@link #blamesCopy fails for the
   * copy's sake}. The reader checks what it reads.
   */
  <T> T read(SegmentRef segment, Function<SegmentCopy, T> reader);

  /** Whether another copy may do better. */
  static boolean blamesCopy(SteleException failure) {
    return failure.code() == ErrorCode.CORRUPT_DATA
        || failure.code() == ErrorCode.IO_ERROR
        || failure.code() == ErrorCode.UNAVAILABLE;
  }
}
