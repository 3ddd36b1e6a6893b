package dev.stele.benchmarks.trino;

import java.io.IOException;
import java.io.OutputStream;

/** The main class of the Trino process, which ends when the benchmark does. */
public final class TrinoEntry {
  private TrinoEntry() {}

  public static void main(String[] arguments) throws ReflectiveOperationException, IOException {
    Class<?> server = Class.forName("io.trino.server.Server");
    server
        .getMethod("start", String.class)
        .invoke(
            server.getConstructor().newInstance(), server.getPackage().getImplementationVersion());
    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }
}
