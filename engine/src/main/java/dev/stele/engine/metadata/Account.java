package dev.stele.engine.metadata;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user or a role.
 *
 * @param id the sequence of the snapshot that created it
 * @param password as {@code access} hashes it; null for a role
 * @param roles those that a user has
 * @param lastLoss the sequence of the last snapshot that took something from it
 */
public record Account(
    long id,
    String name,
    @Nullable String password,
    Set<Grant> grants,
    Set<String> roles,
    long lastLoss) {
  public Account {
    grants = Set.copyOf(grants);
    roles = Set.copyOf(roles);
  }

  Account plus(Set<Grant> moreGrants, Set<String> moreRoles) {
    return new Account(
        id,
        name,
        password,
        Stream.concat(grants.stream(), moreGrants.stream()).collect(Collectors.toSet()),
        Stream.concat(roles.stream(), moreRoles.stream()).collect(Collectors.toSet()),
        lastLoss);
  }

  Account minus(Set<Grant> lostGrants, Set<String> lostRoles, long sequence) {
    return new Account(
        id,
        name,
        password,
        grants.stream().filter(it -> !lostGrants.contains(it)).collect(Collectors.toSet()),
        roles.stream().filter(it -> !lostRoles.contains(it)).collect(Collectors.toSet()),
        sequence);
  }

  @Override
  public String toString() {
    return name;
  }
}
