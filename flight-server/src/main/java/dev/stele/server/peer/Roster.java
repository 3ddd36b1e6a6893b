package dev.stele.server.peer;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.server.peer.MemberList.Member;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who a data folder's node is, and who and where the others are. The folder must be locked while a
 * roster is founded or joined. Thread-safe.
 */
public final class Roster {
  private static final Logger LOG = LoggerFactory.getLogger(Roster.class);

  private final Path folder;
  private volatile NodeFile file;

  /** Where nodes have said that they are. That is news sooner than the metadata can be. */
  private final Map<Long, NodeAddress> heard = new ConcurrentHashMap<>();

  /** The addresses that one node has heard, its own among them. */
  record Whereabouts(Map<Long, NodeAddress> addresses) {}

  private Roster(Path folder, NodeFile file) {
    this.folder = folder;
    this.file = file;
  }

  /** The roster of a folder that has founded or joined a cluster. */
  public static Optional<Roster> read(Path folder) {
    return NodeFile.read(folder)
        .filter(file -> file.id() != Hello.NOBODY)
        .map(file -> new Roster(folder, file));
  }

  /** Makes an empty folder the first node of a new cluster. */
  public static Roster found(Path folder, Set<Node.Role> roles) {
    if (!roles.contains(Node.Role.FRONTEND)) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "The first node of a cluster must be a frontend. A backend alone needs --join.");
    }
    NodeFile file =
        new NodeFile(NodeFile.VERSION, newName(), Node.FOUNDER, newName(), roles, MemberList.EMPTY);
    return new Roster(folder, file.write(folder));
  }

  /** Makes an empty folder a new member. After a crash at any point, it becomes the same one. */
  public static Roster join(
      Path folder,
      NodeAddress address,
      Set<Node.Role> roles,
      Function<Applicant, Admission> member) {
    Optional<NodeFile> begun = NodeFile.read(folder).filter(file -> file.roles().equals(roles));
    String incarnation = begun.map(NodeFile::incarnation).orElseGet(Roster::newName);
    new NodeFile(NodeFile.VERSION, "", Hello.NOBODY, incarnation, roles, MemberList.EMPTY)
        .write(folder);
    Admission answer = member.apply(new Applicant(incarnation, address, roles));
    NodeFile file =
        new NodeFile(
            NodeFile.VERSION,
            answer.cluster(),
            answer.node(),
            incarnation,
            roles,
            answer.members());
    return new Roster(folder, file.write(folder));
  }

  public String cluster() {
    return file.cluster();
  }

  public long id() {
    return file.id();
  }

  public String incarnation() {
    return file.incarnation();
  }

  public Set<Node.Role> roles() {
    return file.roles();
  }

  public List<Member> members() {
    return file.members().members();
  }

  /** The ids of all members but this one. */
  public List<Long> others() {
    return members().stream().map(Member::id).filter(id -> id != id()).toList();
  }

  /** Whether this node has ever had the metadata. */
  public boolean hasStarted() {
    return file.members().find(id()).map(Member::started).orElse(false);
  }

  public boolean isRemoved(long node) {
    MemberList members = file.members();
    return node < members.nextId() && members.find(node).isEmpty();
  }

  /** The answer to an applicant, once the roster has followed the metadata that gave it its id. */
  public Admission admission(long node) {
    return new Admission(cluster(), node, file.members());
  }

  /** Takes the members from a snapshot, unless it knows later ones. */
  public synchronized void follow(Snapshot snapshot) {
    MemberList latest = MemberList.of(snapshot);
    if (latest.sequence() > file.members().sequence() && !latest.members().equals(members())) {
      file = file.with(latest);
      try {
        file.write(folder);
      } catch (SteleException e) {
        LOG.warn("After a restart, this node will have to learn its peers from them", e);
      }
    }
  }

  /** What a node is told once it has been removed. */
  public static SteleException removal(long node) {
    return new SteleException(
        ErrorCode.ACCESS_DENIED,
        ("Node %d has been removed from the cluster. To use its machine again, start a server on"
                + " an empty data folder, with --join.")
            .formatted(node));
  }

  Optional<NodeAddress> addressOf(long node) {
    return Optional.ofNullable(heard.get(node))
        .or(() -> file.members().find(node).map(Member::address));
  }

  Whereabouts whereabouts(NodeAddress own) {
    Map<Long, NodeAddress> addresses = new HashMap<>(heard);
    addresses.put(id(), own);
    return new Whereabouts(addresses);
  }

  void learn(Whereabouts hearsay) {
    hearsay.addresses.forEach(heard::putIfAbsent);
  }

  Hello hello(NodeAddress own, long recipient) {
    return new Hello(cluster(), id(), incarnation(), own, recipient);
  }

  /**
   * Decides on a caller that knows the secret. An id above all known ones is let in: that node has
   * joined while this one was away, and may well be the leader.
   */
  Reply judge(Hello hello, LongPredicate isDispensable) {
    long caller = hello.node();
    if (caller == Hello.NOBODY && hello.recipient() == Hello.NOBODY) {
      return Reply.WELCOME;
    }
    if (!hello.cluster().equals(cluster())) {
      return denied(
          "It belongs to another cluster. A data folder stays with the cluster that it founded or"
              + " joined first, so only an empty one can join.");
    }
    if (hello.recipient() != id() && hello.recipient() != Hello.NOBODY) {
      return denied("Node %d listens there now, not node %d.".formatted(id(), hello.recipient()));
    }
    if (isRemoved(caller) && isDispensable.test(caller)) {
      SteleException removal = removal(caller);
      return Reply.of(Reply.Status.REMOVED, removal.code(), removal.getMessage());
    }
    Optional<Member> known = file.members().find(caller);
    if (known.isPresent() && !known.get().incarnation().equals(hello.incarnation())) {
      return denied("It knows node " + caller + " with another data folder.");
    }
    heard.put(caller, hello.address());
    return Reply.WELCOME;
  }

  private static Reply denied(String why) {
    return Reply.of(Reply.Status.REFUSED, ErrorCode.ACCESS_DENIED, why);
  }

  private static String newName() {
    return UUID.randomUUID().toString();
  }
}
