package dev.stele.client;

import dev.stele.client.wire.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a load, or of a statement that gives no rows.
 *
 * @param rows how many rows it wrote, or {@link #UNKNOWN_ROWS}
 * @param label the label under which it wrote them
 */
public record UpdateCount(long rows, @Nullable String label, List<String> warnings)
    implements StatementResult {
  /** The label committed, but the answer with the count was lost. As JDBC's SUCCESS_NO_INFO. */
  public static final long UNKNOWN_ROWS = -2;

  public UpdateCount {
    warnings = List.copyOf(warnings);
  }

  static UpdateCount of(Reply.Count count) {
    return new UpdateCount(count.rows(), count.label(), count.warnings());
  }

  static UpdateCount uncounted(String label) {
    return new UpdateCount(
        UNKNOWN_ROWS,
        label,
        List.of(
            "The answer was lost, so the count is unknown. Label '"
                + label
                + "' has committed once: by this write, or by an earlier one that had the label."));
  }
}
