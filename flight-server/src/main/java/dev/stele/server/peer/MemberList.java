package dev.stele.server.peer;

import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.engine.metadata.Snapshot;
import java.util.List;
import java.util.Optional;

/**
 * The members of a cluster, as the metadata had them at one sequence.
 *
 * @param nextId a lower id that is not in the list is that of a removed node
 */
public record MemberList(long sequence, long nextId, List<Member> members) {
  static final MemberList EMPTY = new MemberList(0, Node.FOUNDER, List.of());

  /**
   * One node.
   *
   * @param started whether it has ever had the metadata
   */
  public record Member(
      long id, String incarnation, NodeAddress address, boolean frontend, boolean started) {}

  public MemberList {
    members = List.copyOf(members);
  }

  static MemberList of(Snapshot snapshot) {
    return new MemberList(
        snapshot.sequence(),
        snapshot.cluster().nextId(),
        snapshot.cluster().nodes().stream()
            .map(
                node ->
                    new Member(
                        node.id(),
                        node.incarnation(),
                        node.address(),
                        node.isFrontend(),
                        node.epoch() > 0))
            .toList());
  }

  Optional<Member> find(long id) {
    for (Member member : members) {
      if (member.id == id) {
        return Optional.of(member);
      }
    }
    return Optional.empty();
  }
}
