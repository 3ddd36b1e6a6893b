package dev.stele.engine.exec.exchange;

import java.util.List;

/**
 * What a backend measured.
 *
 * @param nodes for each of the fragment's nodes, in order; none if it was not asked to measure
 */
record Tally(List<OperatorFactory.Measurement> nodes) {}
