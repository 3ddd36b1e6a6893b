package dev.stele.server.http;

import dev.stele.engine.Engine;
import dev.stele.engine.cluster.DiskSpace;
import dev.stele.engine.exec.workload.QueryStatus;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.RoutineJob;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableSize;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.monitor.Durations;
import dev.stele.engine.statement.ReplicaState;
import dev.stele.engine.storage.file.Tier;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A node's state at one moment, in Prometheus's text format. Its labels hold no text of a user. */
final class MetricsPage {
  private final StringBuilder text = new StringBuilder();

  private MetricsPage() {}

  /** It needs no leader, and so can tell that there is none. */
  static String of(Engine engine) {
    MetricsPage page = new MetricsPage();
    page.addWork(engine);
    page.addCluster(engine, engine.metadata().snapshot());
    page.addProcess(engine);
    return page.text.toString().stripTrailing();
  }

  private void addWork(Engine engine) {
    histogram(
        "statement",
        "Planning queries, and running other statements",
        engine.monitor().statements());
    histogram(
        "query",
        "Running queries and connectors' parts, to their last row",
        engine.monitor().results());
    gauges(
        "queries",
        "Queries and statements on this node",
        "state",
        count(
            QueryStatus.State.values(),
            engine.workload().queries().stream().map(QueryStatus::state)));
  }

  private void addCluster(Engine engine, Snapshot snapshot) {
    single(
        "commits_total", "counter", "Changes to the metadata, loads included", snapshot.sequence());
    gauge(
        "has_leader",
        "1 while this node knows of a leader",
        engine.metadata().leader().isPresent() ? 1 : 0);
    Collection<Node> nodes = snapshot.cluster().nodes();
    gauge("nodes", "Members of the cluster", nodes.size());
    gauge(
        "nodes_alive",
        "Members that answer this node",
        nodes.stream().filter(node -> engine.peers().isAlive(node.id())).count());
    gauges(
        "replicas",
        "Replicas in the cluster",
        "state",
        count(ReplicaState.values(), ReplicaState.all(snapshot)));
    TableSize size = TableSize.of(snapshot.tables().toList());
    gauge("tablets", "Tablets of all tables", size.tablets());
    gauge("rows", "Rows of all tables", size.rows());
    gauge("data_bytes", "One replica of all tables", size.bytes());
    gauge(
        "segments",
        "Segments of all tables",
        snapshot.tables().flatMap(TableState::segments).count());
    gauge(
        "open_transactions",
        "Transactions that have not ended",
        snapshot.transactions().all().size());
    gauges(
        "routine_loads",
        "Kafka jobs",
        "state",
        count(RoutineJob.State.values(), snapshot.jobs().all().stream().map(RoutineJob::state)));
  }

  private void addProcess(Engine engine) {
    gauge("work_memory_bytes", "Held by queries and loads", engine.memory().reserved());
    gauge("work_memory_limit_bytes", "The most that they may hold", engine.memory().limit());
    gauge("page_cache_bytes", "Decoded pages", engine.cachedBytes());
    DiskSpace disk = engine.store().files().space(Tier.HOT);
    gauge("disk_free_bytes", "Free on the data folder's disk", disk.freeBytes());
    gauge("disk_bytes", "The size of that disk", disk.totalBytes());
    MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
    gauge("heap_bytes", "The heap in use, with garbage", heap.getUsed());
    gauge("heap_limit_bytes", "The most that it may grow to", heap.getMax());
    long collecting =
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .mapToLong(GarbageCollectorMXBean::getCollectionTime)
            .sum();
    single("gc_seconds_total", "counter", "Spent collecting garbage", collecting / 1e3);
    gauge(
        "threads", "Threads of the process", ManagementFactory.getThreadMXBean().getThreadCount());
  }

  private static <E extends Enum<E>> Map<E, Long> count(E[] kinds, Stream<E> found) {
    Map<E, Long> counts = new LinkedHashMap<>();
    Stream.of(kinds).forEach(kind -> counts.put(kind, 0L));
    found.forEach(kind -> counts.merge(kind, 1L, Long::sum));
    return counts;
  }

  private void histogram(String work, String help, Durations durations) {
    String name = work + "_seconds";
    head(name, "histogram", help);
    long[] counts = durations.cumulativeCounts();
    for (int i = 0; i < counts.length; i++) {
      Object bound =
          i < counts.length - 1 ? (Object) (Durations.BOUNDS_MILLIS.get(i) / 1e3) : "+Inf";
      sample(name + "_bucket{le=\"" + bound + "\"}", counts[i]);
    }
    sample(name + "_sum", durations.totalMillis() / 1e3);
    sample(name + "_count", counts[counts.length - 1]);
    single(
        work + "_failures_total",
        "counter",
        "Those that failed or were stopped",
        durations.failures());
  }

  private void gauges(String name, String help, String label, Map<? extends Enum<?>, Long> values) {
    head(name, "gauge", help);
    values.forEach(
        (kind, value) ->
            sample(
                name + "{" + label + "=\"" + kind.name().toLowerCase(Locale.ROOT) + "\"}", value));
  }

  private void gauge(String name, String help, long value) {
    single(name, "gauge", help, value);
  }

  private void single(String name, String type, String help, Number value) {
    head(name, type, help);
    sample(name, value);
  }

  private void head(String name, String type, String help) {
    text.append(
        "# HELP stele_" + name + " " + help + ".\n# TYPE stele_" + name + " " + type + "\n");
  }

  private void sample(String series, Number value) {
    text.append("stele_" + series + " " + value + "\n");
  }
}
