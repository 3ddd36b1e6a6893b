package dev.stele.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/**
 * A cluster of real servers, each a {@link ServerProcess} that can be killed, paused and restarted.
 * One thread controls it; any may ask for its nodes and addresses.
 */
public final class ClusterProcess implements AutoCloseable {
  public static final String SECRET_VARIABLE = "STELE_CLUSTER_SECRET";

  private final Path folder;
  private final boolean temporary;
  private final List<String> javaOptions;
  private final List<String> serverOptions;
  private final String secret = UUID.randomUUID().toString();
  private final List<ServerProcess> nodes = new CopyOnWriteArrayList<>();

  private ClusterProcess(
      Path folder, boolean temporary, List<String> javaOptions, List<String> serverOptions) {
    this.folder = folder;
    this.temporary = temporary;
    this.javaOptions = List.copyOf(javaOptions);
    this.serverOptions = List.copyOf(serverOptions);
  }

  /** Starts small servers with both roles, in a temporary folder that {@link #close} deletes. */
  public static ClusterProcess start(int size) {
    return new ClusterProcess(
            Folders.temporary(), true, Launcher.QUICK_START, List.of("--memory", "512m"))
        .grow(size);
  }

  /** Starts servers in an empty folder that outlives them, with options for each JVM and server. */
  public static ClusterProcess start(
      int size, Path folder, List<String> javaOptions, List<String> serverOptions) {
    return new ClusterProcess(folder, false, javaOptions, serverOptions).grow(size);
  }

  /** The servers in the order of their joining, whether they run or not. */
  public List<ServerProcess> nodes() {
    return List.copyOf(nodes);
  }

  /** The server at this place in {@link #nodes}, from 0. Its node id is one more. */
  public ServerProcess node(int index) {
    return nodes.get(index);
  }

  /** Every Flight address, as HOST:PORT with commas between. */
  public String addresses() {
    return nodes.stream().map(ServerProcess::address).collect(Collectors.joining(","));
  }

  public String jdbcUrl() {
    return "jdbc:stele://" + addresses();
  }

  public String secret() {
    return secret;
  }

  /** Joins a new server, with these further options, through one that runs. */
  public ServerProcess add(String... options) {
    List<String> all = new ArrayList<>(serverOptions);
    all.addAll(List.of(options));
    nodes.stream()
        .filter(ServerProcess::isRunning)
        .reduce((earlier, later) -> later)
        .ifPresent(member -> all.addAll(List.of("--join", member.address())));
    ServerProcess node =
        ServerProcess.start(
            folder.resolve("node" + (nodes.size() + 1)),
            javaOptions,
            all,
            Map.of(SECRET_VARIABLE, secret));
    nodes.add(node);
    return node;
  }

  /** Kills all servers, and starts them again together, as each needs the others to start. */
  public void restart() {
    nodes.forEach(ServerProcess::kill);
    nodes.forEach(ServerProcess::relaunch);
    nodes.forEach(ServerProcess::awaitHealth);
  }

  @Override
  public void close() {
    nodes.forEach(ServerProcess::close);
    if (temporary) {
      Folders.delete(folder);
    }
  }

  private ClusterProcess grow(int size) {
    try {
      while (nodes.size() < size) {
        add();
      }
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }
}
