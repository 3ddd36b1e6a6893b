package dev.stele.engine.access;

/** What is kept of a password in order to check it. Thread-safe. */
interface Credential {
  static Credential of(String password) {
    return password.isEmpty() ? String::isEmpty : new HashedPassword(password);
  }

  boolean matches(String password);
}
