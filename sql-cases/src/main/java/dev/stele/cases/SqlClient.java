package dev.stele.cases;

import java.util.List;

/** One session with Stele, over the interface under test. */
@FunctionalInterface
public interface SqlClient {
  /** Runs a statement and reads all of its result. */
  Outcome run(String sql);

  /** How a statement ended. */
  sealed interface Outcome {}

  /**
   * Success. A statement that is no query has no columns and no rows.
   *
   * @param rows each value as {@code Literal.text()} prints it
   */
  record Rows(List<String> columns, List<List<String>> rows) implements Outcome {}

  /**
   * An error.
   *
   * @param code the name of its {@code ErrorCode}
   */
  record Failure(String code, String message) implements Outcome {}
}
