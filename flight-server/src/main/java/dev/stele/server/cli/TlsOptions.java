package dev.stele.server.cli;

import dev.stele.server.tls.Tls;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that turn on TLS. */
final class TlsOptions {
  @Option(
      names = "--tls-certificate",
      required = true,
      paramLabel = "FILE",
      description = "Encrypts every port, with this PEM certificate and its chain.")
  Path certificate = Path.of("");

  @Option(names = "--tls-key", required = true, paramLabel = "FILE", description = "Its PEM key.")
  Path key = Path.of("");

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description = "What signs other nodes' certificates. Default: any in this node's file.")
  @Nullable Path authority;

  Tls read() {
    return new Tls(certificate, key, Objects.requireNonNullElse(authority, certificate));
  }
}
