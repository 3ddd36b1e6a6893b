package dev.stele.engine.sql.parse.ddl;

import dev.stele.engine.metadata.Accounts;
import dev.stele.engine.metadata.Privilege;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement that changes users, roles or what they may do. Passwords are as they were typed. */
public sealed interface AccountStatement {
  /** CREATE USER, or with no password CREATE ROLE. */
  record Create(
      Accounts.Name name, @Nullable String password, Set<String> roles, boolean ifNotExists)
      implements AccountStatement {}

  /** DROP USER and DROP ROLE. */
  record Drop(Accounts.Name name, boolean ifExists) implements AccountStatement {}

  /** ALTER USER and SET PASSWORD; with no user, of the session's own. */
  record SetPassword(@Nullable String user, String password) implements AccountStatement {}

  /**
   * GRANT or REVOKE, of privileges or else of roles.
   *
   * @param target one to three parts of a name, of which an empty one is {@code *}
   */
  record Grants(
      boolean revokes,
      Accounts.Name name,
      Set<Privilege> privileges,
      List<Optional<String>> target,
      Set<String> roles)
      implements AccountStatement {}
}
