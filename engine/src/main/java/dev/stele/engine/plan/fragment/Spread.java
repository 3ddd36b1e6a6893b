package dev.stele.engine.plan.fragment;

import dev.stele.engine.plan.physical.TableScan;
import java.util.List;

/** What the planner must know of where a query's tablets live. */
public interface Spread {
  /** How many nodes may take a share of a fragment. */
  int nodes();

  /** False if this node holds all that the scans read, and that is too little to share out. */
  boolean isWorthSending(List<TableScan> scans);
}
