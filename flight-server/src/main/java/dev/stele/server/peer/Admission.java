package dev.stele.server.peer;

/**
 * A cluster's answer to an {@link Applicant}.
 *
 * @param node the applicant's id
 */
public record Admission(String cluster, long node, MemberList members) {}
