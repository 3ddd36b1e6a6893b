package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The users and the roles of a snapshot, each by name. They do not include {@code root}. */
public record Accounts(Map<String, Account> users, Map<String, Account> roles) {
  static final Accounts EMPTY = new Accounts(Map.of(), Map.of());

  /** The name of a user or of a role. */
  public record Name(String name, boolean isRole) {
    @Override
    public String toString() {
      return (isRole ? "role '" : "user '") + name + "'";
    }
  }

  public Accounts {
    users = Map.copyOf(users);
    roles = Map.copyOf(roles);
  }

  public Optional<Account> find(Name name) {
    return Optional.ofNullable((name.isRole() ? roles : users).get(name.name()));
  }

  /** Fails if there is none. */
  public Account get(Name name) {
    return find(name)
        .orElseThrow(() -> new SteleException(ErrorCode.INVALID_STATEMENT, "Unknown " + name));
  }

  /** A user, and then its roles. */
  public Stream<Account> withRoles(Account user) {
    return Stream.concat(Stream.of(user), user.roles().stream().map(roles::get));
  }

  /** Adds or replaces an account or, given null, removes it. */
  Accounts with(Name name, @Nullable Account account) {
    Map<String, Account> changed = new HashMap<>(name.isRole() ? roles : users);
    changed.compute(name.name(), (_, _) -> account);
    return name.isRole() ? new Accounts(users, changed) : new Accounts(changed, roles);
  }
}
