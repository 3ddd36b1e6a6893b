package dev.stele.engine.statement.lookup;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.source.TableSources;
import dev.stele.engine.sql.analyze.AnalyzedQuery;
import dev.stele.engine.sql.parse.LookupText;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The lookups that a node has seen, by the shape of their text. What is unusual or wrong in any way
 * is not found here, so that it gets its answer or its error from the general path. Thread-safe.
 */
public final class KeyLookups {
  private static final int MAX_SHAPES = 1024;

  private final Map<Shape, PreparedLookup> prepared = new ConcurrentHashMap<>();

  private record Shape(String text, @Nullable String database) {}

  /**
   * The lookup that a statement makes, if it has the shape of one that was {@linkplain #learn
   * learnt} and its table is still defined as it was then.
   *
   * @param database the session's current one
   */
  public @Nullable BoundLookup find(
      String sql,
      List<Literal> parameters,
      @Nullable String database,
      Snapshot snapshot,
      TableSources tables) {
    try {
      PreparedLookup lookup = parameters.isEmpty() ? null : prepared.get(new Shape(sql, database));
      List<Literal> constants = parameters;
      if (lookup == null) {
        LookupText text = LookupText.parse(sql, parameters);
        if (text == null) {
          return null;
        }
        lookup = prepared.get(new Shape(text.shape(), database));
        constants = text.constants();
      }
      return lookup != null && lookup.isCurrentIn(snapshot) ? lookup.bind(constants, tables) : null;
    } catch (SteleException _) {
      return null;
    }
  }

  /** Remembers the shape of a query that was analyzed at this snapshot; false if it is no lookup. */
  public boolean learn(
      String sql,
      List<Literal> parameters,
      @Nullable String database,
      Snapshot snapshot,
      AnalyzedQuery query) {
    LookupText text = LookupText.parse(sql, parameters);
    PreparedLookup lookup = text == null ? null : PreparedLookup.of(query, snapshot);
    if (text == null || lookup == null) {
      return false;
    }
    if (prepared.size() >= MAX_SHAPES) {
      prepared.clear();
    }
    prepared.put(new Shape(text.shape(), database), lookup);
    return true;
  }
}
