package dev.stele.engine.sql.parse.ddl;

import dev.stele.engine.metadata.Accounts;
import dev.stele.engine.metadata.Privilege;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;

/** Reads the statements about users, roles and privileges. */
final class AccountParser {
  private AccountParser() {}

  static Statement statement(DdlParser.AccountStatementContext statement) {
    return switch (statement) {
      case DdlParser.ShowGrantsContext show ->
          new Statement.ShowGrants(
              show.grantee() == null ? null : grantee(show.grantee()), show.all != null);
      case DdlParser.ShowRolesContext _ -> new Statement.ShowRoles();
      default -> new Statement.AccountChange(change(statement));
    };
  }

  private static AccountStatement change(DdlParser.AccountStatementContext statement) {
    return switch (statement) {
      case DdlParser.CreateUserContext create ->
          new AccountStatement.Create(
              user(create.user()),
              create.password == null ? "" : create.password.getText(),
              roles(create.word()),
              create.ifNotExists() != null);
      case DdlParser.CreateRoleContext create ->
          new AccountStatement.Create(
              role(create.word()), null, Set.of(), create.ifNotExists() != null);
      case DdlParser.DropUserContext drop ->
          new AccountStatement.Drop(user(drop.user()), drop.ifExists() != null);
      case DdlParser.DropRoleContext drop ->
          new AccountStatement.Drop(role(drop.word()), drop.ifExists() != null);
      case DdlParser.SetPasswordContext set ->
          new AccountStatement.SetPassword(
              set.user() == null ? null : user(set.user()).name(), set.password.getText());
      case DdlParser.GrantPrivilegesContext grant ->
          new AccountStatement.Grants(
              revokes(grant),
              grantee(grant.grantee()),
              privileges(grant),
              grant.part().stream()
                  .map(part -> Optional.ofNullable(part.name()).map(DdlParser.NameContext::getText))
                  .toList(),
              Set.of());
      case DdlParser.GrantRolesContext grant ->
          new AccountStatement.Grants(
              revokes(grant), user(grant.user()), Set.of(), List.of(), roles(grant.word()));
      default -> throw new IllegalStateException("No record for " + statement.getClass());
    };
  }

  private static boolean revokes(ParserRuleContext statement) {
    return Terms.keyword(statement.getStart()).equals("REVOKE");
  }

  private static Set<Privilege> privileges(DdlParser.GrantPrivilegesContext grant) {
    Set<Privilege> privileges = EnumSet.noneOf(Privilege.class);
    for (DdlParser.NameContext name : grant.name()) {
      String word = Terms.keyword(name.getStart());
      Set<Privilege> named = EnumSet.allOf(Privilege.class);
      named.removeIf(
          each ->
              word.equals("ALL")
                  ? each == Privilege.ADMIN
                  : !word.equals(each.name()) && !word.equals(each.title()));
      if (named.isEmpty()) {
        throw Refusal.unsupported(
            name.getStart(),
            "The privilege " + word,
            Stream.of(Privilege.values()).map(Privilege::title).collect(Collectors.joining(", ")));
      }
      privileges.addAll(named);
    }
    return privileges;
  }

  private static Accounts.Name grantee(DdlParser.GranteeContext grantee) {
    return grantee.user() == null ? role(grantee.word()) : user(grantee.user());
  }

  private static Accounts.Name user(DdlParser.UserContext user) {
    if (user.host != null && !user.host.getText().equals("%")) {
      throw Refusal.unsupported(user.host.getStart(), "A user of some hosts only", "'%'");
    }
    return new Accounts.Name(user.word(0).getText(), false);
  }

  private static Accounts.Name role(DdlParser.WordContext role) {
    return new Accounts.Name(role.getText(), true);
  }

  private static Set<String> roles(List<DdlParser.WordContext> roles) {
    return roles.stream().map(DdlParser.WordContext::getText).collect(Collectors.toSet());
  }
}
