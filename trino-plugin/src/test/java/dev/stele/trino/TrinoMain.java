package dev.stele.trino;

import io.trino.server.Server;

/** Starts an unmodified Trino server, as its own launcher does. */
public final class TrinoMain {
  private TrinoMain() {}

  public static void main(String[] arguments) {
    new Server().start("483");
  }
}
