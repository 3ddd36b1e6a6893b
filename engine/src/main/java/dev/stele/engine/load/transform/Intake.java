package dev.stele.engine.load.transform;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDefault;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.format.FieldMapping;
import dev.stele.engine.load.format.JsonFormat;
import dev.stele.engine.load.format.RowSink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The way into one load, for a reader of any format. */
public final class Intake {
  private final FieldPlan plan;
  private final Load load;
  private final Clauses.Binder binder;
  private final Verdicts verdicts;
  private final List<ColumnDescriptor> wanted = new ArrayList<>();
  private final RowSink textSink;

  /** The load was begun with the plan's columns. A faulty expression fails here, before any row. */
  public Intake(FieldPlan plan, Load load, Clauses.Binder binder, Verdicts verdicts) {
    this.plan = plan;
    this.load = load;
    this.binder = binder;
    this.verdicts = verdicts;
    for (String name : plan.fields()) {
      ColumnDescriptor column = plan.target(name).orElse(null);
      if (column != null) {
        ColumnDefault standIn = new ColumnDefault.Constant(load.defaultOf(column));
        wanted.add(new ColumnDescriptor(0, name, column.type(), column.nullable(), standIn, ""));
      } else if (plan.isUsed(name)) {
        wanted.add(new ColumnDescriptor(0, name, DataType.STRING, true, null, ""));
      }
    }
    load.allowRejections();
    textSink = sink(Collections.nCopies(wanted.size(), DataType.STRING));
  }

  public FieldPlan plan() {
    return plan;
  }

  /**
   * The fields that a reader is to give, each as the column that it fills directly or else as text.
   * Their defaults are constants.
   */
  public List<ColumnDescriptor> wanted() {
    return List.copyOf(wanted);
  }

  /**
   * Where the wanted fields are in a record.
   *
   * @param header the fields of the header row; none if there is no such row
   */
  public FieldMapping mapping(List<String> header) {
    return plan.mapping(wanted, header);
  }

  /** The same for JSON, whose paths must suit the fields. */
  public FieldMapping mapping(JsonFormat format) {
    List<String> fields = plan.fields();
    if (!format.paths().isEmpty() && format.paths().size() != fields.size()) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "jsonpaths has %d paths, but needs one for each of the fields %s. Name the fields in 'columns'."
              .formatted(format.paths().size(), fields));
    }
    return mapping(List.of());
  }

  /** Takes the wanted fields as text. */
  public RowSink textSink() {
    return textSink;
  }

  /** Takes the wanted fields in these types. */
  public RowSink sink(List<DataType> types) {
    List<String> names = wanted.stream().map(ColumnDescriptor::name).toList();
    Derivation derivation = new Derivation(plan, names, types, load.columns(), binder);
    return RowSink.into(load, derivation.types())
        .through(next -> new RejectingRows(derivation.into(next, verdicts), verdicts));
  }
}
