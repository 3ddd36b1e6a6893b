package dev.stele.engine.statement.lookup;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.source.LiveSplit;
import dev.stele.engine.source.Split;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.vector.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A search for one key at one snapshot. */
public final class BoundLookup {
  /**
   * A key with more rows than this is better read by a scan, which streams and runs in parallel.
   */
  private static final int MAX_ROWS = 8192;

  private final PreparedLookup prepared;
  private final List<Literal> key;
  private final List<Long> tabletIds;
  private final TableSource source;

  BoundLookup(
      PreparedLookup prepared, List<Literal> key, List<Long> tabletIds, TableSource source) {
    this.prepared = prepared;
    this.key = key;
    this.tabletIds = tabletIds;
    this.source = source;
  }

  /** Reads the key's rows; null if they are too many. */
  public @Nullable FoundRows run() {
    return run(() -> true);
  }

  /** Like {@link #run()}, but asks between reads whether to go on, and gives null if not. */
  public @Nullable FoundRows run(BooleanSupplier goOn) {
    RangeBound lower = RangeBound.below(key);
    RangeBound upper = new RangeBound(key, true);
    BlockSearch search = new BlockSearch(prepared.table().keyColumns(), key);
    List<FoundRows.Run> runs = new ArrayList<>();
    long found = 0;
    for (long tabletId : tabletIds) {
      for (LiveSplit live : source.splits(tabletId)) {
        Split.BlockRange blocks = live.split().blocksBetween(lower, upper);
        for (int block = blocks.from(); block < blocks.to() && found < prepared.limit(); block++) {
          int[] rows = search.liveRows(live, block);
          int count = (int) Math.min(rows.length, prepared.limit() - found);
          found += count;
          List<Page> pages = count == 0 ? List.of() : pages(live.split(), block, goOn);
          if (found > MAX_ROWS || !goOn.getAsBoolean() || pages == null) {
            return null;
          }
          if (count > 0) {
            runs.add(new FoundRows.Run(pages, rows, count));
          }
        }
        if (!goOn.getAsBoolean()) {
          return null;
        }
      }
    }
    return new FoundRows(prepared.columns(), runs);
  }

  /** Runs the search and gives the lines of EXPLAIN; none if the key's rows are too many. */
  public List<String> explain(boolean measured) {
    long start = System.nanoTime();
    FoundRows rows = run();
    double millis = (System.nanoTime() - start) / 1e6;
    if (rows == null) {
      return List.of();
    }
    TableDescriptor table = prepared.table();
    List<PartitionDescriptor> partitions = table.partitions();
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "KeyLookup %s partitions=%d/%d tablets=%d/%d%s",
            table.name(),
            tabletIds.isEmpty() ? 0 : 1,
            partitions.size(),
            tabletIds.size(),
            partitions.stream().mapToInt(partition -> partition.tabletIds().size()).sum(),
            measured ? " rows=" + rows.rowCount() : ""));
    for (int i = 0; i < key.size(); i++) {
      lines.add("  - (" + table.columns().get(i).name() + " = " + key.get(i) + ")");
    }
    if (measured) {
      lines.add(String.format(Locale.ROOT, "Elapsed: %.2fms", millis));
    }
    return lines;
  }

  private @Nullable List<Page> pages(Split split, int block, BooleanSupplier goOn) {
    List<Page> pages = new ArrayList<>(prepared.outputIds().size());
    for (int id : prepared.outputIds()) {
      if (!goOn.getAsBoolean()) {
        return null;
      }
      pages.add(split.column(id).page(block));
    }
    return pages;
  }
}
