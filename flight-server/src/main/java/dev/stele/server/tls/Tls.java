package dev.stele.server.tls;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** The certificate that every port of a node shows, and whom it trusts among its peers. */
public final class Tls {
  private final SSLContext serving;
  private final SSLContext calling;
  private final SslContext grpc;

  /**
   * Reads PEM files.
   *
   * @param certificate the node's, and then the rest of its chain
   * @param key in PKCS #8, unencrypted
   * @param authority what other nodes' certificates are signed by
   */
  public Tls(Path certificate, Path key, Path authority) {
    try {
      serving = jdk(SslContextBuilder.forServer(certificate.toFile(), key.toFile()));
      calling = jdk(SslContextBuilder.forClient().trustManager(authority.toFile()));
      grpc = GrpcSslContexts.forServer(certificate.toFile(), key.toFile()).build();
    } catch (SSLException | IllegalArgumentException e) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot set up TLS: %s. It needs PEM files, and a key that begins with BEGIN PRIVATE KEY."
              .formatted(e.getMessage()),
          e);
    }
  }

  public SSLContext serving() {
    return serving;
  }

  public SslContext forGrpc() {
    return grpc;
  }

  /** Encrypts a connection that was accepted. */
  public Socket answer(Socket plain) throws IOException {
    return serving.getSocketFactory().createSocket(plain, null, true);
  }

  /** Encrypts a connection to a node, whose certificate must name this host. */
  public Socket call(Socket plain, String host) throws IOException {
    SSLSocket socket =
        (SSLSocket) calling.getSocketFactory().createSocket(plain, host, plain.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    return socket;
  }

  private static SSLContext jdk(SslContextBuilder builder) throws SSLException {
    return ((JdkSslContext) builder.sslProvider(SslProvider.JDK).build()).context();
  }
}
