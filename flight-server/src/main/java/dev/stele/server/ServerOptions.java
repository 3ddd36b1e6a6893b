package dev.stele.server;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.DataFolders;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.server.peer.ClusterSecret;
import dev.stele.server.tls.Tls;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a node keeps its data and listens, and how it finds its cluster.
 *
 * @param rootPassword may be empty only if the host is a loopback address
 * @param secret without it, the node has no peers
 * @param roles if empty, those that the folder has, or else all
 * @param join a member of the cluster to join
 * @param tls without it, no port is encrypted
 */
public record ServerOptions(
    DataFolders folders,
    NodeAddress address,
    String rootPassword,
    @Nullable ClusterSecret secret,
    Set<Node.Role> roles,
    @Nullable NodeAddress join,
    @Nullable Tls tls) {
  public ServerOptions {
    roles = Set.copyOf(roles);
    String host = address.host();
    if (rootPassword.isEmpty() && (host.isEmpty() || !resolve(host).isLoopbackAddress())) {
      throw invalid(
          "Other machines could reach "
              + host
              + ", so root needs a password first. Set STELE_PASSWORD, or use --password-file.");
    }
    if (secret != null && (host.isEmpty() || resolve(host).isAnyLocalAddress())) {
      throw invalid(
          "In a cluster, --host must be the address at which the other nodes reach this one, and"
              + " '%s' is none.".formatted(host));
    }
    if (join != null && secret == null) {
      throw invalid("--join needs the cluster's secret. Set " + ClusterSecret.VARIABLE + ".");
    }
  }

  /** The cluster's secret, unless its variable is unset or empty. */
  public static @Nullable ClusterSecret secretFromEnvironment() {
    String secret = System.getenv(ClusterSecret.VARIABLE);
    return secret == null || secret.isEmpty() ? null : new ClusterSecret(secret);
  }

  @Override
  public String toString() {
    String host = address.host().contains(":") ? "[" + address.host() + "]" : address.host();
    return "jdbc:stele://%s%s, %s://%s:%d and MySQL port %d, with its data in %s"
        .formatted(
            address,
            tls == null ? "" : "?tls=true",
            tls == null ? "http" : "https",
            host,
            address.httpPort(),
            Ports.mySqlOf(address),
            folders.main().toAbsolutePath());
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new SteleException(ErrorCode.INVALID_ARGUMENT, "Unknown host '" + host + "'.", e);
    }
  }

  private static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
