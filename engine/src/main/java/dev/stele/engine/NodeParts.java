package dev.stele.engine;

import dev.stele.engine.cluster.Transport;
import dev.stele.engine.ingest.Topic;
import dev.stele.engine.metadata.MetadataLog;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.engine.storage.file.SegmentFiles;
import java.time.Clock;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Who an engine is in its cluster, and how it reaches the world outside it.
 *
 * @param id {@link Node#FOUNDER}, or the one that the cluster gave the incarnation when it joined
 * @param log not yet started. The engine closes it
 * @param transport the caller closes it, after the engine
 * @param stopwatch tells how much time has passed, whatever the clock is set to
 * @param disk is given the data folders' segment files, and returns those that the engine uses
 */
public record NodeParts(
    long id,
    String incarnation,
    NodeAddress address,
    Set<Node.Role> roles,
    MetadataLog log,
    Transport transport,
    Topic.Opener topics,
    Clock clock,
    InstantSource stopwatch,
    UnaryOperator<SegmentFiles> disk) {
  /** The parts of a node that is a cluster by itself, and listens nowhere. */
  public static NodeParts embedded(MetadataLog log, Clock clock) {
    return new NodeParts(
        Node.FOUNDER,
        "embedded",
        NodeAddress.EMBEDDED,
        EnumSet.allOf(Node.Role.class),
        log,
        Transport.NONE,
        Topic.Opener.NONE,
        clock,
        clock,
        files -> files);
  }
}
