package dev.stele.engine.access;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.engine.metadata.Account;
import dev.stele.engine.metadata.Accounts;
import dev.stele.engine.metadata.Grant;
import dev.stele.engine.metadata.Privilege;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user may do at one moment. Every way into the data asks this, and nothing else decides. A
 * refusal is ACCESS_DENIED, whether or not the object exists. Immutable.
 */
public final class Rights {
  private final Principal principal;
  private final AuditLog audit;
  private final List<Grant> grants = new ArrayList<>();
  private final boolean admin;
  private final long lastLoss;

  /** Fails with AUTHENTICATION_FAILED if the user has been dropped. */
  public Rights(Principal principal, Accounts accounts, AuditLog audit) {
    this.principal = principal;
    this.audit = audit;
    if (principal.isRoot()) {
      admin = true;
      lastLoss = 0;
      return;
    }
    Account user = accounts.users().get(principal.user());
    if (user == null || user.id() != principal.accountId()) {
      throw new SteleException(
          ErrorCode.AUTHENTICATION_FAILED, "The user '" + principal.user() + "' has been dropped.");
    }
    accounts.withRoles(user).forEach(account -> grants.addAll(account.grants()));
    admin = grants.stream().anyMatch(grant -> grant.privilege() == Privilege.ADMIN);
    lastLoss = accounts.withRoles(user).mapToLong(Account::lastLoss).max().orElseThrow();
  }

  public Principal principal() {
    return principal;
  }

  public String user() {
    return principal.user();
  }

  public boolean isAdmin() {
    return admin;
  }

  /** Names the user until it loses any privilege. What is issued under it then lapses. */
  public String badge() {
    return principal.user() + "/" + principal.accountId() + "/" + lastLoss;
  }

  public boolean has(Grant wanted) {
    return admin
        || grants.stream().anyMatch(it -> it.privilege() == wanted.privilege() && it.spans(wanted));
  }

  /** Whether the user has any privilege on, or within, a catalog, a database or a table. */
  public boolean sees(String catalog, @Nullable String database, @Nullable String table) {
    if (admin || (database == null && catalog.equals(TableName.INTERNAL))) {
      return true;
    }
    return (database != null && TableName.isInformationSchema(database))
        ? sees(catalog, null, null)
        : overlapping(new Grant(Privilege.SELECT, catalog, database, table)).findAny().isPresent();
  }

  public boolean sees(TableName name) {
    return sees(name.catalog(), name.database(), name.table());
  }

  public void requireSight(String catalog, @Nullable String database, @Nullable String table) {
    if (!sees(catalog, database, table)) {
      throw denial(
          "a privilege on " + new Grant(Privilege.SELECT, catalog, database, table).target());
    }
  }

  public void requireSight(TableName name) {
    requireSight(name.catalog(), name.database(), name.table());
  }

  public void require(Grant wanted) {
    if (!has(wanted)) {
      throw denial(wanted.privilege().title() + " on " + wanted.target());
    }
  }

  public void require(Privilege privilege, TableName name) {
    if (!admin) {
      require(Grant.on(privilege, name));
    }
  }

  /** Requires a privilege on any table of one of Stele's own databases. */
  public void requireWithin(Privilege privilege, String database) {
    Grant whole = new Grant(privilege, TableName.INTERNAL, database, null);
    if (!admin && overlapping(whole).noneMatch(grant -> grant.privilege() == privilege)) {
      throw denial(privilege.title() + " on a table of " + whole.target());
    }
  }

  /** The purpose completes "to ...". */
  public void requireAdmin(String purpose) {
    if (!admin) {
      throw denial(Privilege.ADMIN.title() + " to " + purpose);
    }
  }

  /** Notes in the audit log a change that the user is about to make. */
  public void noteChange(String description) {
    audit.record(AuditLog.Event.CHANGE, principal.user(), principal.origin(), description);
  }

  private Stream<Grant> overlapping(Grant names) {
    return grants.stream().filter(grant -> grant.spans(names) || names.spans(grant));
  }

  private SteleException denial(String lacking) {
    audit.record(AuditLog.Event.ACCESS_DENIED, principal.user(), principal.origin(), lacking);
    return new SteleException(
        ErrorCode.ACCESS_DENIED,
        "Access denied: user '%s' needs %s.".formatted(principal.user(), lacking));
  }
}
