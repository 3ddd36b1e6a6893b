package dev.stele.engine.sql.analyze;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.source.external.TableReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the binding of a query relied on, besides its text, its parameters, and its session's
 * catalog, database and time zone. While they hold, binding it again would give the same plan.
 *
 * @param external whether it reads anything that no snapshot describes
 */
public record Premises(
    List<TableDescriptor> tables,
    List<ViewDescriptor> views,
    List<Reading> readings,
    boolean external) {
  /** A value of the session's that the plan holds as a constant, and how to get it again. */
  public record Reading(Function<SessionFacts, @Nullable Literal> reader, Literal value) {}

  /** Whether Stele's own tables and views are defined as they were. */
  public boolean holdIn(Snapshot snapshot) {
    for (TableDescriptor table : tables) {
      if (!Objects.equals(
          table, snapshot.findTable(table.name()).map(TableState::descriptor).orElse(null))) {
        return false;
      }
    }
    for (ViewDescriptor view : views) {
      if (!Objects.equals(view, snapshot.findView(view.name()).orElse(null))) {
        return false;
      }
    }
    return !external;
  }

  /** The names of those tables and views. */
  public Stream<TableName> names() {
    return Stream.concat(
        tables.stream().map(TableDescriptor::name), views.stream().map(ViewDescriptor::name));
  }

  /** Whether now(), the variables and their like have the values that they had. */
  public boolean holdIn(SessionFacts session) {
    return readings.stream().allMatch(each -> each.value().equals(each.reader().apply(session)));
  }

  /** Notes what one statement looks up. */
  static final class Recorder implements TableLookup {
    private final TableLookup lookup;
    private final Map<TableName, TableDescriptor> tables = new HashMap<>();
    private final Map<TableName, ViewDescriptor> views = new HashMap<>();
    private final List<Reading> readings = new ArrayList<>();
    private boolean external;

    Recorder(TableLookup lookup) {
      this.lookup = lookup;
    }

    @Override
    public TableDescriptor table(TableName name) {
      return tables.computeIfAbsent(name, lookup::table);
    }

    @Override
    public Optional<ViewDescriptor> view(TableName name) {
      Optional<ViewDescriptor> view = lookup.view(name);
      view.ifPresent(found -> views.put(name, found));
      return view;
    }

    @Override
    public TableDescriptor external(TableReference reference) {
      external = true;
      return lookup.external(reference);
    }

    @Override
    public void requireReadable(TableName name) {
      lookup.requireReadable(name);
    }

    void add(Reading reading) {
      readings.add(reading);
    }

    Premises premises() {
      return new Premises(
          List.copyOf(tables.values()),
          List.copyOf(views.values()),
          List.copyOf(readings),
          external);
    }
  }
}
