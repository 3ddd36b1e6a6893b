package dev.stele.server.raft;

import java.util.UUID;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.protocol.ClientId;

/**
 * Names a write in the log, as Ratis's client id and call id.
 *
 * @param origin drawn at random by the process that makes the write
 * @param term the only one in which it may take effect
 */
record WriteId(long origin, long term, long call) {
  static WriteId of(StateMachineLogEntryProto entry) {
    UUID client = ClientId.valueOf(entry.getClientId()).getUuid();
    return new WriteId(
        client.getMostSignificantBits(), client.getLeastSignificantBits(), entry.getCallId());
  }

  ClientId client() {
    return ClientId.valueOf(new UUID(origin, term));
  }
}
