package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Transport;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.concurrent.ExecutionException;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.util.function.CheckedFunction;

/**
 * Carries Ratis's messages over the cluster's transport. Ratis's own listeners would let anyone who
 * reaches them change the metadata.
 */
final class RatisRpc implements ServerFactory, RaftServerRpc {
  private static final String VOTE = "raft.vote";
  private static final String APPEND = "raft.append";
  private static final String SNAPSHOT = "raft.snapshot";

  private final Transport transport;
  private final RaftTimeouts timeouts;
  private final LogHealth health;

  /** Hands Ratis the instance in its parameters. It is public because Ratis creates it by name. */
  public static final class Type implements RpcType {
    @Override
    public String name() {
      return Type.class.getName();
    }

    @Override
    public RpcFactory newFactory(Parameters parameters) {
      return parameters.getNonNull(name(), RatisRpc.class);
    }
  }

  RatisRpc(Transport transport, RaftTimeouts timeouts, LogHealth health) {
    this.transport = transport;
    this.timeouts = timeouts;
    this.health = health;
  }

  Parameters asParameters() {
    Parameters parameters = new Parameters();
    parameters.put(getRpcType().name(), this, RatisRpc.class);
    return parameters;
  }

  /** Passes the other members' messages to a server that has started. */
  void serve(RaftServer server) {
    serve(
        VOTE,
        bytes -> {
          ListenerFixes.allowVote(server.getDivision(Group.ID));
          return server.requestVote(RequestVoteRequestProto.parseFrom(bytes));
        });
    serve(APPEND, bytes -> server.appendEntries(AppendEntriesRequestProto.parseFrom(bytes)));
    SnapshotIntake snapshots = new SnapshotIntake(server::installSnapshot);
    serve(SNAPSHOT, bytes -> snapshots.take(InstallSnapshotRequestProto.parseFrom(bytes)));
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    return RequestVoteReplyProto.parseFrom(call(VOTE, request.getServerRequest(), request));
  }

  @Override
  public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request)
      throws IOException {
    return AppendEntriesReplyProto.parseFrom(call(APPEND, request.getServerRequest(), request));
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    return InstallSnapshotReplyProto.parseFrom(call(SNAPSHOT, request.getServerRequest(), request));
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    throw new IOException("All members have the same priority, so none hands over its leadership");
  }

  @Override
  public LogAppender newLogAppender(
      RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
    return new Appender(server, leader, follower, timeouts.heartbeat());
  }

  @Override
  public RpcType getRpcType() {
    return new Type();
  }

  @Override
  public RaftServerRpc newRaftServerRpc(RaftServer server) {
    return this;
  }

  @Override
  public InetSocketAddress getInetSocketAddress() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  }

  @Override
  public void start() {}

  @Override
  public void addRaftPeers(Collection<RaftPeer> peers) {}

  @Override
  public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

  @Override
  public void close() {}

  private void serve(String method, CheckedFunction<byte[], MessageLite, IOException> handler) {
    transport.serve(
        method,
        (_, request) -> {
          health.check();
          try {
            return handler.apply(request).toByteArray();
          } catch (IOException | IllegalStateException e) {
            throw new SteleException(ErrorCode.UNAVAILABLE, method + " failed: " + e, e);
          }
        });
  }

  private byte[] call(String method, RaftRpcRequestProto header, MessageLite request)
      throws IOException {
    if (health.hasStopped()) {
      throw new IOException("The log has stopped");
    }
    byte[] bytes = request.toByteArray();
    long node = Group.node(RaftPeerId.valueOf(header.getReplyId()));
    try {
      return transport.call(node, method, bytes, timeouts.call(bytes.length)).get();
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
