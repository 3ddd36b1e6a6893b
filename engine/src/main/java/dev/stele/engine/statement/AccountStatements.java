package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.text;
import static dev.stele.engine.statement.Listing.texts;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.access.HashedPassword;
import dev.stele.engine.access.Principal;
import dev.stele.engine.metadata.Account;
import dev.stele.engine.metadata.AccountCommand;
import dev.stele.engine.metadata.Accounts;
import dev.stele.engine.metadata.Grant;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.sql.parse.ddl.AccountStatement;
import dev.stele.engine.sql.parse.ddl.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the statements about users, roles and privileges. */
record AccountStatements(Metadata metadata) {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_.@-]{1,64}");

  void run(AccountStatement statement, SessionState session) {
    metadata.submit(
        switch (statement) {
          case AccountStatement.Create create ->
              new AccountCommand.CreateAccount(
                  checked(create.name()),
                  create.password() == null ? null : hashed(create.password()),
                  create.roles(),
                  create.ifNotExists());
          case AccountStatement.Drop drop ->
              new AccountCommand.DropAccount(checked(drop.name()), drop.ifExists());
          case AccountStatement.SetPassword set ->
              new AccountCommand.SetPassword(
                  checked(
                      new Accounts.Name(
                          Objects.requireNonNullElse(set.user(), session.user()), false)),
                  hashed(set.password()));
          case AccountStatement.Grants change ->
              change.revokes()
                  ? new AccountCommand.Revoke(
                      checked(change.name()), grants(change, session), change.roles())
                  : new AccountCommand.Give(
                      checked(change.name()), grants(change, session), change.roles());
        });
  }

  /** The statements that would grant it all again. */
  static Listing grants(Statement.ShowGrants show, Accounts accounts, String asker) {
    Accounts.Name root = new Accounts.Name(Principal.ROOT, false);
    Stream<Accounts.Name> names =
        show.all()
            ? Stream.of(
                    Stream.of(root), names(accounts.roles(), true), names(accounts.users(), false))
                .flatMap(some -> some)
            : Stream.of(Objects.requireNonNullElse(show.of(), new Accounts.Name(asker, false)));
    return Listing.ofLines(
        "Grants",
        names.flatMap(
            name ->
                name.equals(root)
                    ? Stream.of("GRANT ADMIN_PRIV ON *.*.* TO 'root'")
                    : statementsOf(name, accounts.get(name))));
  }

  static Listing roles(Accounts accounts) {
    return Listing.of(
        List.of(text("Name"), text("Users")),
        names(accounts.roles(), true)
            .map(
                role ->
                    texts(
                        role.name(),
                        accounts.users().values().stream()
                            .filter(user -> user.roles().contains(role.name()))
                            .map(Account::name)
                            .sorted()
                            .collect(Collectors.joining(", ")))));
  }

  private static Stream<String> statementsOf(Accounts.Name name, Account account) {
    String to = " TO " + (name.isRole() ? "ROLE '" : "'") + name.name() + "'";
    List<String> granted =
        Stream.concat(
                account.grants().stream().map(it -> it.privilege().title() + " ON " + it.target()),
                account.roles().stream().map(role -> "'" + role + "'"))
            .sorted()
            .map(what -> "GRANT " + what + to)
            .toList();
    return granted.isEmpty() ? Stream.of("-- Nothing is granted" + to) : granted.stream();
  }

  private static Stream<Accounts.Name> names(Map<String, Account> accounts, boolean roles) {
    return accounts.keySet().stream().sorted().map(name -> new Accounts.Name(name, roles));
  }

  /** The parts that a name leaves out are the session's. */
  private static Set<Grant> grants(AccountStatement.Grants change, SessionState session) {
    List<Optional<String>> parts = new ArrayList<>(change.target());
    if (parts.size() == 1) {
      parts.addFirst(Optional.of(session.resolveDatabase(null)));
    }
    if (parts.size() == 2) {
      boolean everywhere =
          change.privileges().contains(Privilege.ADMIN) && parts.getFirst().isEmpty();
      parts.addFirst(everywhere ? Optional.empty() : Optional.of(session.catalog()));
    }
    return change.privileges().stream()
        .map(
            privilege ->
                new Grant(
                    privilege,
                    parts.get(0).orElse(null),
                    parts.get(1).orElse(null),
                    parts.get(2).orElse(null)))
        .collect(Collectors.toSet());
  }

  private static String hashed(String password) {
    if (password.isEmpty()) {
      throw new SteleException(
          ErrorCode.INVALID_DEFINITION, "A user needs a password: IDENTIFIED BY 'password'.");
    }
    return HashedPassword.of(password);
  }

  private static Accounts.Name checked(Accounts.Name name) {
    if (!name.isRole() && name.name().equals(Principal.ROOT)) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          "The user root cannot be changed. Its password is the one that the server starts with.");
    }
    if (!NAME.matcher(name.name()).matches()) {
      throw new SteleException(
          ErrorCode.INVALID_DEFINITION,
          "The name of a user or a role is 1 to 64 letters, digits, '_', '.', '@' or '-'.");
    }
    return name;
  }
}
