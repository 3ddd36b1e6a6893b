package dev.stele.engine.load.transform;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a load asks to be done with its input, as Doris's users write it.
 *
 * @param fields the input's fields, in order; none for the table's visible columns
 * @param hiddenFields those that follow the visible columns, if there are no {@code fields}
 * @param precedingFilter the condition on the fields of the records that go on
 * @param assignments in order: each may use the fields, and the names assigned before it
 * @param where the condition on the finished rows that are loaded
 * @param deleteOn the condition on those that delete their key
 * @param sequenceField what orders the rows of a key
 * @param strict whether a value that does not fit its column is an error. If not, it is rounded,
 *     cut or made NULL
 */
public record Clauses(
    List<String> fields,
    List<String> hiddenFields,
    @Nullable Formula precedingFilter,
    List<Assignment> assignments,
    @Nullable Formula where,
    @Nullable Formula deleteOn,
    @Nullable String sequenceField,
    boolean strict) {
  /**
   * The text of an expression.
   *
   * @param words every word of it that could be a name
   */
  public record Formula(String sql, List<String> words) {}

  /** A name whose value is computed. */
  public record Assignment(String name, Formula value) {}

  /** Turns formulas into expressions over some variables, which they call by name. */
  public interface Binder {
    Expression value(String sql, List<Variable> scope);

    Expression condition(String sql, List<Variable> scope);
  }

  public Clauses {
    fields = List.copyOf(fields);
    hiddenFields = List.copyOf(hiddenFields);
    assignments = List.copyOf(assignments);
  }

  Stream<Formula> formulas() {
    return Stream.concat(
            assignments.stream().map(Assignment::value),
            Stream.of(precedingFilter, where, deleteOn))
        .filter(Objects::nonNull);
  }

  boolean uses(String name) {
    return formulas().flatMap(formula -> formula.words().stream()).anyMatch(name::equalsIgnoreCase);
  }

  boolean assigns(String name) {
    return assignments.stream().map(Assignment::name).anyMatch(name::equalsIgnoreCase);
  }
}
