package dev.stele.engine.exec.exchange;

import dev.stele.engine.exec.scan.RuntimeFilters;
import dev.stele.engine.exec.scan.ScanReport;
import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.spill.Spiller;
import dev.stele.engine.plan.physical.PhysicalPlan;
import org.jspecify.annotations.Nullable;

/** Makes the operators of one execution, and keeps their measurements. */
public interface OperatorFactory {
  /**
   * What one operator did.
   *
   * @param scan null unless it is a scan
   */
  record Measurement(
      long rows, long nanos, Spiller.Amount spilled, ScanReport.@Nullable Counts scan) {}

  Execution execution();

  RuntimeFilters runtimeFilters();

  boolean isMetered();

  /** The memory and the spill files of a node's operator. */
  Spiller spiller(PhysicalPlan node);

  /** Takes note of a whole plan, before any part of it is built. */
  void foresee(PhysicalPlan root);

  /**
   * Builds a subtree.
   *
   * @param inUnits whether it will be run for one bucket or unit at a time
   */
  Operator build(PhysicalPlan node, boolean inUnits);

  /** Makes this the operator of a node, in whatever is built from now on. */
  void substitute(PhysicalPlan node, Operator operator);

  /** The figures of a node that has been built and metered. */
  Measurement measurement(PhysicalPlan node);

  /** Counts what another node's copy of an operator did. Thread-safe. */
  void add(PhysicalPlan node, Measurement elsewhere);
}
