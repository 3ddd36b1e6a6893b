package dev.stele.server.mysql;

/** The flags by which the two ends say what they can do. */
final class Capabilities {
  static final int WITH_DATABASE = 1 << 3;
  static final int PROTOCOL_41 = 1 << 9;
  static final int TLS = 1 << 11;
  static final int MULTI_STATEMENTS = 1 << 16;
  static final int PLUGIN_AUTH = 1 << 19;
  static final int LONG_AUTH_DATA = 1 << 21;

  private static final int LONG_PASSWORD = 1;
  private static final int FOUND_ROWS = 1 << 1;
  private static final int LONG_FLAGS = 1 << 2;
  private static final int TRANSACTIONS = 1 << 13;
  private static final int SECURE_CONNECTION = 1 << 15;
  private static final int MULTI_RESULTS = 1 << 17;

  /** All but {@link #TLS}. */
  static final int OFFERED =
      LONG_PASSWORD
          | FOUND_ROWS
          | LONG_FLAGS
          | WITH_DATABASE
          | PROTOCOL_41
          | TRANSACTIONS
          | SECURE_CONNECTION
          | MULTI_STATEMENTS
          | MULTI_RESULTS
          | PLUGIN_AUTH
          | LONG_AUTH_DATA;

  private Capabilities() {}
}
