package dev.stele.engine.monitor;

import dev.stele.api.error.ErrorCode;
import dev.stele.engine.exec.workload.Activity;
import dev.stele.engine.exec.workload.QueryLabel;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.sql.parse.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Times a node's statements and queries, and logs the slow ones. Thread-safe. */
public final class QueryMonitor implements Consumer<Activity.Ended>, AutoCloseable {
  private final Durations statements = new Durations();
  private final Durations results = new Durations();
  private final RotatedLog slow;
  private final InstantSource clock;

  private record Line(
      String time,
      String queryId,
      String user,
      @Nullable String database,
      long millis,
      long cpuMillis,
      @Nullable ErrorCode error,
      String statement) {}

  public QueryMonitor(Path logFolder, InstantSource clock) throws IOException {
    this.slow = new RotatedLog(logFolder, "slow");
    this.clock = clock;
  }

  /** The planning of queries, and the whole of other statements. */
  public Durations statements() {
    return statements;
  }

  /** From a query's start until its last row is read. */
  public Durations results() {
    return results;
  }

  @Override
  public void accept(Activity.Ended work) {
    if (work.role() == Activity.Role.FRAGMENT) {
      return;
    }
    Durations kind = work.role() == Activity.Role.STATEMENT ? statements : results;
    kind.add(work.millis(), work.error() != null);
    QueryLabel label = work.label();
    if (work.millis() >= label.settings().number(Setting.SLOW_QUERY_MILLIS)) {
      slow.append(
          new Line(
              clock.instant().toString(),
              label.id(),
              label.user().name(),
              label.database(),
              work.millis(),
              work.cpuMillis(),
              work.error(),
              Secrets.hideIn(label.text())));
    }
  }

  @Override
  public void close() {
    slow.close();
  }
}
