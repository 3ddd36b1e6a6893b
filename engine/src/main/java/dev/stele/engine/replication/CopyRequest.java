package dev.stele.engine.replication;

import dev.stele.engine.cluster.PeerMethod;
import dev.stele.engine.metadata.SegmentRef;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A writer's request that a replica copy and sync new segments. It brings the first of their {@link
 * Pieces}, so a small load takes one call, and the replica pulls the others.
 *
 * <pre>
 * write:i64  count:i32  (tablet:i64 file:i64 offset:i64 length:i64 rows:i64 checksum:i32)*  bytes
 * </pre>
 *
 * @param write the id by which the replica can ask whether a commit may still come
 */
record CopyRequest(long write, List<SegmentRef> segments, ByteBuffer firstPiece) {
  static final PeerMethod<byte[], Grant> COPY =
      new PeerMethod<>("replica.copy", byte[].class, Grant.class);

  /** What the writer needs to make the replica's receipt. */
  record Grant(long epoch, long number) {}

  static CopyRequest read(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    long write = in.getLong();
    List<SegmentRef> segments = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      segments.add(SegmentRef.read(in));
    }
    return new CopyRequest(write, segments, in);
  }

  byte[] bytes() {
    int header = Long.BYTES + Integer.BYTES + segments.size() * SegmentRef.BYTES;
    ByteBuffer out = ByteBuffer.allocate(header + firstPiece.remaining());
    out.putLong(write).putInt(segments.size());
    segments.forEach(segment -> segment.write(out));
    return out.put(firstPiece.duplicate()).array();
  }
}
