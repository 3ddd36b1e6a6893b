package dev.stele.server.raft;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.util.LifeCycle;

/** Two steps that Ratis 3.3.0 leaves out for listeners, and for which it has no public method. */
final class ListenerFixes {
  private ListenerFixes() {}

  /**
   * Ends the bootstrap of a follower that has entered the group. Ratis does so only for a voter. A
   * listener that was down would fail every later change, and cut off all other listeners with it.
   */
  static void endBootstrap(RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
    if (leader.isFollowerBootstrapping(follower)
        && server
                .getRaftConf()
                .getPeer(follower.getId(), RaftPeerRole.FOLLOWER, RaftPeerRole.LISTENER)
            != null) {
      invoke(follower, "catchUp");
    }
  }

  /**
   * Lets a member vote as soon as its configuration says so. Ratis waits for the entry that ends
   * the change, which a leader that has lost its term, and now needs this vote, can never send.
   */
  static void allowVote(RaftServer.Division server) {
    synchronized (server) {
      if (server.getRaftConf().getPeer(server.getId()) == null) {
        return;
      }
      if (server.getInfo().getLifeCycleState() == LifeCycle.State.STARTING) {
        invoke(server, "startAsPeer", RaftPeerRole.FOLLOWER);
      } else if (server.getInfo().isListener()) {
        invoke(server, "setRole", RaftPeerRole.FOLLOWER, "a vote is needed");
      }
    }
  }

  private static void invoke(Object target, String name, Object... arguments) {
    try {
      Method method =
          Arrays.stream(target.getClass().getDeclaredMethods())
              .filter(candidate -> candidate.getName().equals(name))
              .findAny()
              .orElseThrow(NoSuchMethodException::new);
      method.setAccessible(true);
      method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of Ratis cannot " + name, e);
    }
  }
}
