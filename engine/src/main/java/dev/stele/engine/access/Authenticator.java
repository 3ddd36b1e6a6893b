package dev.stele.engine.access;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;

/** Checks passwords. There is one user, {@code root}. Thread-safe. */
public final class Authenticator {
  public static final String ROOT = "root";

  private final Credential root;

  public Authenticator(String rootPassword) {
    root = Credential.of(rootPassword);
  }

  /** Fails with AUTHENTICATION_FAILED, without saying whether the user or the password is wrong. */
  public void authenticate(String user, String password) {
    boolean passwordMatches = root.matches(password);
    if (!passwordMatches || !user.equals(ROOT)) {
      throw new SteleException(
          ErrorCode.AUTHENTICATION_FAILED,
          "Access denied for user '" + user + "': the user name or the password is wrong");
    }
  }
}
