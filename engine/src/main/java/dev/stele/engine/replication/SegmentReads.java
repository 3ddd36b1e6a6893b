package dev.stele.engine.replication;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.PeerMethod;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentCopy;
import dev.stele.engine.storage.local.LocalCopies;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;

/** The calls by which other nodes read this node's copies, and have them checked. */
final class SegmentReads {
  /** Replies with the ranges' bytes, end to end. It is for the caller to check them. */
  static final PeerMethod<Ranges, byte[]> READ =
      new PeerMethod<>("segments.read", Ranges.class, byte[].class);

  /** Reads whole copies, and replies with the segments of which there is no sound one. */
  static final PeerMethod<Segments, Segments> VERIFY =
      new PeerMethod<>("segments.verify", Segments.class, Segments.class);

  static final Duration READ_TIMEOUT = Duration.ofSeconds(20);
  static final Duration VERIFY_TIMEOUT = Duration.ofMinutes(2);

  /** The most bytes that one call asks for. */
  static final int PIECE_BYTES = 1 << 20;

  private final LocalCopies local;

  record Range(SegmentRef segment, long offset, int length) {}

  record Ranges(List<Range> ranges) {}

  record Segments(List<SegmentRef> segments) {}

  SegmentReads(LocalCopies local) {
    this.local = local;
  }

  byte[] read(List<Range> ranges) {
    if (ranges.size() == 1) {
      return read(ranges.getFirst());
    }
    ByteBuffer all = ByteBuffer.allocate(ranges.stream().mapToInt(Range::length).sum());
    ranges.forEach(range -> all.put(read(range)));
    return all.array();
  }

  Segments verify(Segments asked) {
    return new Segments(
        asked.segments().stream()
            .filter(segment -> !local.isSound(segment) || !local.verify(segment))
            .toList());
  }

  private byte[] read(Range range) {
    return local.read(range.segment(), copy -> read(copy, range));
  }

  private byte[] read(SegmentCopy copy, Range range) {
    try {
      byte[] bytes = new byte[range.length()];
      copy.read(range.offset(), bytes);
      return bytes;
    } catch (IOException e) {
      String reason =
          local.has(range.segment())
              ? "Cannot read " + copy.place(range.offset()) + ": " + e
              : "It has no copy.";
      throw new SteleException(ErrorCode.IO_ERROR, reason, e);
    }
  }
}
