package dev.stele.engine.access;

import dev.stele.engine.metadata.UserId;

/**
 * Somebody who has logged in.
 *
 * @param accountId tells the user from a later one of the same name; 0 for root
 * @param origin the client's address
 */
public record Principal(String user, long accountId, String origin) {
  public static final String ROOT = "root";

  /** The server itself. */
  public static final Principal SERVER = new Principal(ROOT, 0, "local");

  public UserId id() {
    return new UserId(user, accountId);
  }

  public boolean isRoot() {
    return accountId == 0;
  }
}
