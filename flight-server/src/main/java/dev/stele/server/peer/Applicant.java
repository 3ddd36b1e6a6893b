package dev.stele.server.peer;

import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.NodeAddress;
import java.util.Set;

/** A node that asks to join. Asking again with the same incarnation gives the same id. */
public record Applicant(String incarnation, NodeAddress address, Set<Node.Role> roles) {}
