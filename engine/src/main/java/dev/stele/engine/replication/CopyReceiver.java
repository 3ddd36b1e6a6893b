package dev.stele.engine.replication;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentCopy;
import dev.stele.engine.storage.file.Tier;
import dev.stele.engine.storage.local.LocalCopies;
import dev.stele.engine.storage.local.PackWriter;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;

/** A replica's side of a write: it copies, checks and syncs, and only then gives a receipt. */
final class CopyReceiver {
  private final Peers peers;
  private final LocalCopies local;
  private final Promises promises;

  CopyReceiver(Peers peers, LocalCopies local, Promises promises) {
    this.peers = peers;
    this.local = local;
    this.promises = promises;
  }

  CopyRequest.Grant receive(long writer, CopyRequest request) {
    Promise promise = promises.open(writer, request.write(), request.segments());
    boolean stored = false;
    try {
      // Repair may have been quicker than a request that was held up.
      if (!request.segments().stream().allMatch(local::isSound)) {
        store(writer, request);
      }
      stored = true;
      return promises.grant(promise);
    } catch (IOException | UncheckedIOException e) {
      Throwable cause = e instanceof UncheckedIOException wrapper ? wrapper.getCause() : e;
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot store a copy: " + cause, e);
    } finally {
      if (!stored) {
        promises.withdraw(promise);
      }
    }
  }

  private void store(long writer, CopyRequest request) throws IOException {
    List<SegmentRef> segments = request.segments();
    boolean cold =
        local.files().has(Tier.COLD)
            && segments.stream().allMatch(segment -> Tier.of(segment.fileId()) == Tier.COLD);
    Incoming incoming = new Incoming(writer, request);
    try (PackWriter pack = new PackWriter(local, cold ? Tier.COLD : Tier.HOT)) {
      for (SegmentRef segment : segments) {
        long _ = pack.add(segment, incoming);
      }
      pack.install();
    }
  }

  /** The bytes of all of a request's segments, which are read once and in order. */
  private final class Incoming implements SegmentCopy {
    private final long writer;
    private final Pieces pieces;
    private ByteBuffer piece;

    Incoming(long writer, CopyRequest request) {
      this.writer = writer;
      this.pieces = new Pieces(request.segments());
      this.piece = request.firstPiece();
      var _ = pieces.next();
    }

    @Override
    public void read(long offset, byte[] target) throws IOException {
      for (int done = 0; done < target.length; ) {
        if (!piece.hasRemaining()) {
          SegmentReads.Ranges next = new SegmentReads.Ranges(pieces.next());
          piece =
              ByteBuffer.wrap(
                  peers.ask(writer, SegmentReads.READ, next, SegmentReads.READ_TIMEOUT));
        }
        int length = Math.min(piece.remaining(), target.length - done);
        if (length == 0) {
          throw new EOFException("The writer sent too few bytes");
        }
        piece.get(target, done, length);
        done += length;
      }
    }

    @Override
    public String place(long offset) {
      return "offset " + offset + " of what node " + writer + " sent";
    }
  }
}
