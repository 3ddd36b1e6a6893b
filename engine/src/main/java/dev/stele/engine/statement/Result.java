package dev.stele.engine.statement;

import dev.stele.api.plan.Plan;
import dev.stele.engine.exec.ResumableScan;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement gives: rows, or a count. */
public sealed interface Result extends AutoCloseable {
  /** Lets go of the files that a query reads. Streams that are already open carry on. */
  @Override
  default void close() {}

  /** Rows, which may be opened any number of times until they are closed. */
  non-sealed interface Rows extends Result {
    List<ResultColumn> columns();

    BatchStream open();
  }

  /** The rows of a key lookup. They have been found already, so reading them never waits. */
  interface LookedUp extends Rows {}

  /** The rows of a query, which runs when they are opened and always reads the same snapshot. */
  interface QueryRows extends Rows {
    /** The plan before it was optimized. */
    Plan plan();

    /** What KILL QUERY calls it. */
    String queryId();

    Snapshot snapshot();

    /** If the plan is tablet-local, the tablets left after pruning; otherwise none. */
    List<Long> localTablets();

    /** The part of a tablet-local plan's rows that comes from these tablets. */
    BatchStream open(List<Long> tabletIds);

    /** One tablet's part in physical order, from 0 or from a position that a scan gave. */
    ResumableScan scan(long tabletId, long position);

    /**
     * What another node needs, with the snapshot, to give the same rows. Null if the query reads a
     * table outside Stele, which the snapshot does not pin.
     */
    @Nullable PortableQuery portable();
  }

  /**
   * The outcome of a statement that has finished.
   *
   * @param rows how many rows it wrote or deleted
   * @param label the label under which it wrote them
   */
  record Count(long rows, @Nullable String label, List<String> warnings) implements Result {
    public Count {
      warnings = List.copyOf(warnings);
    }
  }
}
