package dev.stele.engine.replication;

import dev.stele.engine.metadata.SegmentRef;
import java.util.List;

/**
 * This node's side of a receipt: the segments that it keeps, since a commit may name it for them.
 *
 * @param write the id of the write on the writer's node
 */
record Promise(long number, long writer, long write, List<SegmentRef> segments) {}
