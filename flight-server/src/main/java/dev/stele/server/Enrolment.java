package dev.stele.server;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.DataFolder;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.server.peer.ClusterSecret;
import dev.stele.server.peer.Roster;
import dev.stele.server.peer.Seed;
import dev.stele.server.raft.RatisLog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Settles, before anything else opens a data folder, which node of which cluster it is. */
final class Enrolment {
  private Enrolment() {}

  /** For a command that runs embedded, with no peers. */
  static Roster embedded(Path folder) {
    try (var _ = DataFolder.lock(folder)) {
      Roster roster =
          existing(folder).orElseGet(() -> Roster.found(folder, EnumSet.allOf(Node.Role.class)));
      requireAlone(folder, roster, "so it cannot be opened with --data. Use --url.");
      return roster;
    }
  }

  static Roster server(ServerOptions options) {
    Path folder = options.folders().main();
    try (var _ = DataFolder.lock(folder)) {
      return existing(folder)
          .map(roster -> returning(roster, options))
          .orElseGet(() -> newcomer(options));
    }
  }

  private static Roster newcomer(ServerOptions options) {
    Path folder = options.folders().main();
    Set<Node.Role> roles =
        options.roles().isEmpty() ? EnumSet.allOf(Node.Role.class) : options.roles();
    NodeAddress join = options.join();
    ClusterSecret secret = options.secret();
    if (join == null || secret == null) {
      return Roster.found(folder, roles);
    }
    if (join.equals(options.address())) {
      throw invalid("--join names this node itself. The first node starts without --join.");
    }
    if (Files.exists(folder.resolve("segments"))) {
      throw invalid(folder + " holds data files, and only an empty folder can join a cluster.");
    }
    return Roster.join(
        folder, options.address(), roles, new Seed(join, secret, options.tls())::apply);
  }

  private static Roster returning(Roster roster, ServerOptions options) {
    Path folder = options.folders().main();
    if (!options.roles().isEmpty() && !options.roles().equals(roster.roles())) {
      throw invalid(
          "The node in %s has the roles %s, which cannot change. Join a new node in its place."
              .formatted(folder, names(roster.roles())));
    }
    NodeAddress join = options.join();
    ClusterSecret secret = options.secret();
    if (secret == null) {
      requireAlone(folder, roster, "so it needs their secret. Set " + ClusterSecret.VARIABLE + ".");
    } else if (join != null && !join.equals(options.address())) {
      revisit(new Seed(join, secret, options.tls()), roster, options);
    }
    return roster;
  }

  private static void revisit(Seed seed, Roster roster, ServerOptions options) {
    try {
      seed.revisit(roster, options.address());
    } catch (SteleException e) {
      if (roster.id() == Node.FOUNDER && roster.others().isEmpty()) {
        throw invalid(
            "%s holds a database of its own, and only an empty folder can join a cluster. %s"
                .formatted(options.folders().main(), e.getMessage()));
      }
      if (e.code() != ErrorCode.UNAVAILABLE) {
        throw e;
      }
      seed.revisitLater(roster, options.address());
    }
  }

  /** A node that had lost its log would vote as if it had never promised anything. */
  private static Optional<Roster> existing(Path folder) {
    Optional<Roster> found = Roster.read(folder);
    boolean hasLog = Files.exists(folder.resolve(RatisLog.FOLDER));
    if (found.isEmpty() && hasLog) {
      throw incomplete(folder, "its file 'node'");
    }
    if (found.isPresent() && found.get().hasStarted() && !hasLog) {
      throw incomplete(folder, "its metadata");
    }
    return found;
  }

  private static void requireAlone(Path folder, Roster roster, String consequence) {
    if (!roster.others().isEmpty()) {
      throw invalid(
          "%s is node %d of a cluster with other nodes, %s"
              .formatted(folder, roster.id(), consequence));
    }
  }

  private static String names(Set<Node.Role> roles) {
    return roles.stream()
        .sorted()
        .map(role -> role.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(","));
  }

  private static SteleException incomplete(Path folder, String part) {
    return new SteleException(
        ErrorCode.CORRUPT_DATA,
        ("%s has been in use, but %s is missing. No data file was changed. In a cluster, replace"
                + " this node with a new one. On a single node, restore the folder from a backup.")
            .formatted(folder, part));
  }

  private static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
