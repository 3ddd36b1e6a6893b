package dev.stele.server.raft;

import java.io.IOException;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto.SnapshotChunkProto;
import org.apache.ratis.util.function.CheckedFunction;

/**
 * Hands Ratis the chunks of one snapshot transfer at a time, in order. Ratis is not safe for two at
 * once, and after a late chunk of an abandoned transfer it would never stand for election.
 */
final class SnapshotIntake {
  private final CheckedFunction<InstallSnapshotRequestProto, InstallSnapshotReplyProto, IOException>
      installer;
  private String transfer = "";
  private int nextChunk;

  SnapshotIntake(
      CheckedFunction<InstallSnapshotRequestProto, InstallSnapshotReplyProto, IOException>
          installer) {
    this.installer = installer;
  }

  synchronized InstallSnapshotReplyProto take(InstallSnapshotRequestProto request)
      throws IOException {
    SnapshotChunkProto chunk = request.getSnapshotChunk();
    int index = chunk.getRequestIndex();
    if (index != 0 && !(index == nextChunk && chunk.getRequestId().equals(transfer))) {
      throw new IOException("Chunk " + index + " belongs to an abandoned transfer");
    }
    nextChunk = 0;
    InstallSnapshotReplyProto reply = installer.apply(request);
    if (reply.getServerReply().getSuccess()) {
      transfer = chunk.getRequestId();
      nextChunk = index + 1;
    }
    return reply;
  }
}
