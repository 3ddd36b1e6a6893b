package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.TlsChannelCredentials;
import java.io.File;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Whether connections use TLS. A server's certificate must then name its host.
 *
 * @param authority a PEM file of what may sign it; null for the JDK's own list
 */
record Encryption(boolean on, @Nullable String authority) {
  ChannelCredentials credentials() {
    if (!on) {
      return InsecureChannelCredentials.create();
    }
    try {
      TlsChannelCredentials.Builder tls = TlsChannelCredentials.newBuilder();
      return (authority == null ? tls : tls.trustManager(new File(authority))).build();
    } catch (IOException e) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT, "Cannot read tlsCa: " + e.getMessage(), e);
    }
  }
}
