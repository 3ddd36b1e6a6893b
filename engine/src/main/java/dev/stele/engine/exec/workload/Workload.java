package dev.stele.engine.exec.workload;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.settings.Settings;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The queries of one node. Thread-safe. A query is never stopped under this object's lock, since
 * its listeners take locks of their own.
 */
public final class Workload implements AutoCloseable {
  /** How often {@link #sweep} should be called. */
  public static final Duration SWEEP_INTERVAL = Duration.ofMillis(100);

  /** With one, a core idles at each change of turns until the system moves a thread there. */
  private static final int TURNS_PER_CORE = 2;

  private static final int MOST_RECENT = 256;

  /** For how long a query that has nothing open here is still the same query if it comes back. */
  private static final long RETURN_MILLIS = 60_000;

  private final long node;
  private final InstantSource stopwatch;
  private final Consumer<Activity.Ended> monitor;
  private final Cores cores;
  private final SplitPool tabletSplits;
  private final SplitPool lakeSplits;
  private final Map<String, RunningQuery> open = new LinkedHashMap<>();
  private final LinkedHashMap<String, Recent> recent = new LinkedHashMap<>();
  private final AdmissionQueue admission;
  private final Hoarders hoarders;

  /** A query that has ended, or that a connector is between two parts of. */
  private record Recent(RunningQuery query, long leftAt) {}

  /**
   * Starts with no queries.
   *
   * @param cluster gives the cluster's settings as they are now
   */
  public Workload(
      long node,
      int coreCount,
      MemoryBudget memory,
      Supplier<Settings> cluster,
      InstantSource stopwatch,
      Consumer<Activity.Ended> monitor) {
    this.monitor = monitor;
    this.node = node;
    this.stopwatch = stopwatch;
    cores =
        new Cores(
            coreCount * TURNS_PER_CORE,
            () -> cluster.get().get(Setting.ENABLE_FAIR_SCHEDULING),
            System::nanoTime,
            ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime);
    tabletSplits =
        new SplitPool(
            () -> cluster.get().number(Setting.WORKER_MAX_RUNNING_SOURCE_SPLITS_PER_NODE));
    lakeSplits =
        new SplitPool(
            () -> cluster.get().number(Setting.EXECUTOR_MAX_RUNNING_SOURCE_SPLITS_PER_NODE));
    admission = new AdmissionQueue(open.values(), cluster, coreCount);
    hoarders = new Hoarders(memory);
  }

  /** Begins a piece of a query's work, which the caller closes. */
  public synchronized Activity open(QueryLabel label, Activity.Role role) {
    RunningQuery query = open.computeIfAbsent(label.id(), _ -> resume(label));
    Activity activity = new Activity(this, query, label, role);
    query.add(activity);
    return activity;
  }

  /** The queries that have anything open, oldest first. */
  public synchronized List<QueryStatus> queries() {
    long now = now();
    return open.values().stream()
        .map(query -> query.status(node, admission.holds(query), now))
        .toList();
  }

  /** The tasks of the queries that are open, and of the last that ended. */
  public synchronized List<TaskStatus> tasks() {
    return Stream.concat(
            recent.values().stream().flatMap(ended -> tasksOf(ended.query(), true)),
            open.values().stream().flatMap(query -> tasksOf(query, false)))
        .filter(task -> task.peak() > 0 || task.queued() > 0)
        .toList();
  }

  /** Stops the open queries that pass a test, without waiting, and returns their ids. */
  public List<String> stop(Predicate<QueryLabel> chosen, SteleException cause) {
    List<RunningQuery> found =
        openQueries().stream().filter(query -> chosen.test(query.label())).toList();
    found.forEach(query -> query.stop(cause));
    return found.stream().map(query -> query.label().id()).toList();
  }

  /** Refuses any more work of a query that has nothing open here, but did lately. */
  public void bar(String queryId, SteleException cause) {
    Recent known;
    synchronized (this) {
      known = recent.get(queryId);
    }
    if (known != null) {
      known.query().stop(cause);
    }
  }

  /** Enforces the timeouts, frees memory that is needed, and gives effect to raised limits. */
  public void sweep() {
    long now = now();
    List<RunningQuery> overdue;
    synchronized (this) {
      admission.advance(now);
      overdue = admission.overdue(now);
    }
    overdue.forEach(query -> query.stop(AdmissionQueue.timeout(query)));
    List<Activity> activities =
        openQueries().stream().flatMap(query -> query.activities().stream()).toList();
    activities.forEach(activity -> activity.enforceTimeouts(now));
    hoarders.evict(activities, now);
    tabletSplits.refresh();
    lakeSplits.refresh();
  }

  @Override
  public void close() {
    stop(_ -> true, new SteleException(ErrorCode.CANCELLED, "The server is shutting down"));
  }

  long now() {
    return stopwatch.millis();
  }

  Cores cores() {
    return cores;
  }

  SplitPool splitsOf(ScanTask.Key scan) {
    return scan.lake() ? lakeSplits : tabletSplits;
  }

  synchronized CompletableFuture<?> admit(RunningQuery query) {
    admission.enter(query, now());
    return query.admission();
  }

  void report(Activity.Ended work) {
    monitor.accept(work);
  }

  /** Returns whether that was the last that the query had open. */
  synchronized boolean close(RunningQuery query, Activity activity) {
    boolean last = query.activities().remove(activity) && query.activities().isEmpty();
    if (last) {
      open.remove(query.label().id());
      if (query.hasHistory()) {
        recent.put(query.label().id(), new Recent(query, now()));
      }
      forgetOldest();
    }
    admission.advance(now());
    return last;
  }

  /** A stopped query is kept for as long as it could return, to be refused. */
  private void forgetOldest() {
    Iterator<Recent> oldest = recent.values().iterator();
    while (recent.size() > MOST_RECENT && oldest.hasNext()) {
      Recent next = oldest.next();
      if (!next.query().isStopped() || !mayReturn(next)) {
        oldest.remove();
      }
    }
  }

  private boolean mayReturn(Recent known) {
    return now() - known.leftAt() < RETURN_MILLIS;
  }

  private RunningQuery resume(QueryLabel label) {
    Recent known = recent.remove(label.id());
    return known != null && mayReturn(known) ? known.query() : new RunningQuery(label, now());
  }

  private synchronized List<RunningQuery> openQueries() {
    return List.copyOf(open.values());
  }

  private Stream<TaskStatus> tasksOf(RunningQuery query, boolean ended) {
    return query.tasks().stream().map(task -> task.status(node, ended));
  }
}
