package dev.stele.client;

import dev.stele.client.wire.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a load, or of a statement that gives no rows.
 *
 * @param rows how many rows it wrote
 * @param label the label under which it wrote them
 */
public record UpdateCount(long rows, @Nullable String label, List<String> warnings)
    implements StatementResult {
  public UpdateCount {
    warnings = List.copyOf(warnings);
  }

  static UpdateCount of(Reply.Count count) {
    return new UpdateCount(count.rows(), count.label(), count.warnings());
  }
}
