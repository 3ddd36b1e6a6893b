package dev.stele.engine.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A change to the users and roles. */
@JsonSubTypes({
  @JsonSubTypes.Type(AccountCommand.CreateAccount.class),
  @JsonSubTypes.Type(AccountCommand.DropAccount.class),
  @JsonSubTypes.Type(AccountCommand.SetPassword.class),
  @JsonSubTypes.Type(AccountCommand.Give.class),
  @JsonSubTypes.Type(AccountCommand.Revoke.class)
})
public sealed interface AccountCommand extends Command {
  /**
   * The accounts after the command, or else throws a {@link SteleException}.
   *
   * @param sequence that of the snapshot which it makes
   */
  Accounts applyTo(Accounts before, long sequence);

  /** Adds a user, or with no password a role. */
  record CreateAccount(
      Accounts.Name name, @Nullable String password, Set<String> roles, boolean ifNotExists)
      implements AccountCommand {
    @Override
    public Accounts applyTo(Accounts before, long sequence) {
      if (before.find(name).isEmpty()) {
        Account account = new Account(sequence, name.name(), password, Set.of(), Set.of(), 0);
        return new Give(name, Set.of(), roles).applyTo(before.with(name, account), sequence);
      }
      if (ifNotExists) {
        return before;
      }
      throw new SteleException(ErrorCode.INVALID_DEFINITION, "The " + name + " already exists");
    }
  }

  /** Removes a user, or a role and every user's hold of it. */
  record DropAccount(Accounts.Name name, boolean ifExists) implements AccountCommand {
    @Override
    public Accounts applyTo(Accounts before, long sequence) {
      if (ifExists && before.find(name).isEmpty()) {
        return before;
      }
      String dropped = before.get(name).name();
      Map<String, Account> users = new HashMap<>(before.users());
      users.replaceAll(
          (_, user) ->
              name.isRole() && user.roles().contains(dropped)
                  ? user.minus(Set.of(), Set.of(dropped), sequence)
                  : user);
      return new Accounts(users, before.roles()).with(name, null);
    }
  }

  /** Replaces a user's password. */
  record SetPassword(Accounts.Name name, String password) implements AccountCommand {
    @Override
    public Accounts applyTo(Accounts before, long sequence) {
      Account old = before.get(name);
      return before.with(
          name,
          new Account(old.id(), old.name(), password, old.grants(), old.roles(), old.lastLoss()));
    }
  }

  /** Grants privileges, or to a user roles. */
  record Give(Accounts.Name name, Set<Grant> grants, Set<String> roles) implements AccountCommand {
    @Override
    public Accounts applyTo(Accounts before, long sequence) {
      roles.forEach(role -> before.get(new Accounts.Name(role, true)));
      return before.with(name, before.get(name).plus(grants, roles));
    }
  }

  /** Fails if it would take nothing, since the user may have the same through a wider grant. */
  record Revoke(Accounts.Name name, Set<Grant> grants, Set<String> roles)
      implements AccountCommand {
    @Override
    public Accounts applyTo(Accounts before, long sequence) {
      Account account = before.get(name);
      if (Collections.disjoint(account.grants(), grants)
          && Collections.disjoint(account.roles(), roles)) {
        throw new SteleException(
            ErrorCode.INVALID_STATEMENT,
            "The %s was not granted that in those very words. SHOW GRANTS lists what it was."
                .formatted(name));
      }
      return before.with(name, account.minus(grants, roles, sequence));
    }
  }
}
