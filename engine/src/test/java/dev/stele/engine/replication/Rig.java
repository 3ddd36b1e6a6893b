package dev.stele.engine.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.table.TableName;
import dev.stele.engine.TestCluster;
import dev.stele.engine.TestEngine;
import dev.stele.engine.metadata.ClusterCommand;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TabletPlace;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A cluster with a table {@code t (k, v)}, and the ways to damage and inspect its replicas. */
final class Rig implements AutoCloseable {
  static final TableName T = TableName.internal("test", "t");
  static final String NO_MERGES = "'disable_auto_compaction' = 'true'";

  private final Map<Long, TestDisk> disks = new ConcurrentHashMap<>();
  final TestCluster cluster;

  Rig(int nodes, int replicas, int buckets, String... properties) {
    cluster = new TestCluster(nodes, (id, files) -> disk(id).over(files));
    node(1)
        .execute(
            """
            CREATE TABLE t (k INT, v STRING) DUPLICATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS %d
            PROPERTIES (%s 'replication_num' = '%d')\
            """
                .formatted(
                    buckets,
                    Arrays.stream(properties).map(it -> it + ",").collect(Collectors.joining()),
                    replicas));
  }

  TestEngine node(long id) {
    return cluster.node(id);
  }

  TestDisk disk(long id) {
    return disks.computeIfAbsent(id, _ -> new TestDisk());
  }

  Metadata metadata(long id) {
    return node(id).engine().metadata();
  }

  static String insert(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(k -> "(" + k + ", 'v" + k + "')")
        .collect(Collectors.joining(",", "INSERT INTO t VALUES ", ""));
  }

  /** Loads the keys in a range, and waits for the late copies too. */
  void load(long id, int from, int to) {
    node(id).execute(insert(from, to));
    TestCluster.await(cluster.network()::isIdle);
  }

  /** Checks that a node reads every value of the keys from 0 up to this one, once each. */
  void assertReads(long id, int rows) {
    assertThat(node(id).rows("SELECT k, v FROM t ORDER BY k"))
        .isEqualTo(IntStream.range(0, rows).mapToObj(k -> k + "|v" + k).toList());
  }

  Snapshot snapshot() {
    cluster.log().catchUp();
    return metadata(reachable().getFirst()).snapshot();
  }

  List<SegmentRef> segments() {
    return snapshot().table(T).segments().toList();
  }

  List<Long> holders(SegmentRef segment) {
    return snapshot().holders().sound(segment);
  }

  /** Whether every segment is just where it belongs, and no node has anything else. */
  boolean isSettled() {
    Snapshot snapshot = snapshot();
    Map<Long, Set<Long>> wanted = new HashMap<>();
    snapshot
        .allTables()
        .flatMap(table -> TabletPlace.all(table.descriptor()))
        .forEach(
            tablet -> wanted.put(tablet.id(), Set.copyOf(tablet.replicas(snapshot.cluster()))));
    Holders holders = snapshot.holders();
    assertThat(holders.segments()).isEqualTo(snapshot.segments().collect(Collectors.toSet()));
    return cluster.network().isIdle()
        && snapshot
            .segments()
            .allMatch(
                it ->
                    Set.copyOf(holders.sound(it)).equals(wanted.get(it.tabletId()))
                        && holders.of(it).equals(holders.sound(it)))
        && reachable().stream().allMatch(this::isTidy);
  }

  void settle() {
    cluster.stepUntil(this::isSettled);
  }

  /** Runs work while a node gets no request to copy. */
  void missing(long id, Runnable work) {
    cluster.network().tapRequests((_, to, method) -> to != id || !method.equals("replica.copy"));
    work.run();
    TestCluster.await(cluster.network()::isIdle);
    cluster.network().tapRequests((_, _, _) -> true);
  }

  void setState(long id, Node.State state) {
    Node.State now = snapshot().cluster().node(id).state();
    metadata(reachable().getFirst()).submit(new ClusterCommand.SetNodeState(id, now, state));
  }

  Path file(long id, SegmentRef segment) {
    return Path.of(place(id, segment, 0)[3]);
  }

  /** Flips a bit in a node's copy. */
  void flip(long id, SegmentRef segment, long offset) {
    String[] place = place(id, segment, offset);
    try (RandomAccessFile file = new RandomAccessFile(place[3], "rw")) {
      file.seek(Long.parseLong(place[1]));
      int value = file.read();
      file.seek(Long.parseLong(place[1]));
      file.write(value ^ 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean verifies(long id, SegmentRef segment) {
    return node(id).engine().store().local().verify(segment);
  }

  static boolean is(byte[] entry, String command) {
    return new String(entry, StandardCharsets.UTF_8).contains('"' + command + '"');
  }

  @Override
  public void close() {
    cluster.close();
  }

  private boolean isTidy(long id) {
    var local = node(id).engine().store().local();
    return LeftOvers.on(node(id)).isEmpty() && local.segments().stream().allMatch(local::isSound);
  }

  /** The words of "offset N of FILE". */
  private String[] place(long id, SegmentRef segment, long offset) {
    return node(id).engine().store().local().read(segment, it -> it.place(offset)).split(" ", 4);
  }

  private List<Long> reachable() {
    return cluster.running().stream().filter(cluster.network()::isReachable).toList();
  }
}
