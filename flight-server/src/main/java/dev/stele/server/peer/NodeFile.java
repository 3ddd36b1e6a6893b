package dev.stele.server.peer;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Node;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The JSON file {@code node} in a data folder. It is written before any other, and replaced whole.
 *
 * @param cluster empty until the node has founded or joined one
 * @param id {@link Hello#NOBODY} until then
 * @param members a copy from the metadata, which a node needs in order to reach the metadata
 */
record NodeFile(
    int version,
    String cluster,
    long id,
    String incarnation,
    Set<Node.Role> roles,
    MemberList members) {
  static final int VERSION = 1;
  private static final String NAME = "node";

  private record Versioned(int version) {}

  NodeFile {
    Objects.requireNonNull(cluster, "cluster");
    Objects.requireNonNull(incarnation, "incarnation");
    Objects.requireNonNull(members, "members");
    roles = Set.copyOf(roles);
  }

  static Optional<NodeFile> read(Path folder) {
    Path file = folder.resolve(NAME);
    try {
      if (!Files.exists(file)) {
        return Optional.empty();
      }
      byte[] bytes = Files.readAllBytes(file);
      int version = Json.read(bytes, Versioned.class).version;
      if (version == VERSION) {
        return Optional.of(Json.read(bytes, NodeFile.class));
      }
      throw new SteleException(
          ErrorCode.UNSUPPORTED_FORMAT,
          "%s has format version %d, and this release reads version %d."
              .formatted(file, version, VERSION));
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot read " + file + ": " + e, e);
    } catch (SteleException e) {
      throw e.code() == ErrorCode.MALFORMED_INPUT
          ? new SteleException(ErrorCode.CORRUPT_DATA, file + " is damaged. " + e.getMessage(), e)
          : e;
    }
  }

  NodeFile with(MemberList newMembers) {
    return new NodeFile(version, cluster, id, incarnation, roles, newMembers);
  }

  NodeFile write(Path folder) {
    Path draft = folder.resolve(NAME + ".draft");
    try (FileChannel parent = FileChannel.open(folder)) {
      Files.write(draft, Json.write(this), CREATE, TRUNCATE_EXISTING, SYNC);
      Files.move(draft, folder.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
      parent.force(true);
      return this;
    } catch (IOException e) {
      throw new SteleException(ErrorCode.IO_ERROR, "Cannot write " + draft + ": " + e, e);
    }
  }
}
