package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.wire.FlightProtocol;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where to connect: {@code
 * [jdbc:stele://]HOST[:PORT][,HOST[:PORT]...][/DATABASE][?tls=true|?tlsCa=FILE]}.
 */
record SteleUrl(List<InetSocketAddress> servers, @Nullable String database, Encryption encryption) {
  private static final Pattern URL =
      Pattern.compile(
          "(?:jdbc:stele://)?([^/?]+)(?:/([^/?]+)?)?(?:\\?(?:tls=(true|false)|tlsCa=(.+)))?");
  private static final Pattern SERVER =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?");
  private static final int MAX_PORT = 65_535;

  static SteleUrl parse(String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw malformed();
    }
    return new SteleUrl(
        Arrays.stream(parts.group(1).split(",", -1)).map(SteleUrl::server).toList(),
        parts.group(2),
        new Encryption("true".equals(parts.group(3)) || parts.group(4) != null, parts.group(4)));
  }

  static InetSocketAddress server(String text) {
    Matcher parts = SERVER.matcher(text.strip());
    if (!parts.matches()) {
      throw malformed();
    }
    int port =
        parts.group(2) == null ? FlightProtocol.DEFAULT_PORT : Integer.parseInt(parts.group(2));
    if (port > MAX_PORT) {
      throw malformed();
    }
    return InetSocketAddress.createUnresolved(parts.group(1), port);
  }

  /** The URL is not repeated, since a mistaken one may hold a password. */
  private static SteleException malformed() {
    return new SteleException(
        ErrorCode.INVALID_ARGUMENT,
        "Expected a URL of the form jdbc:stele://HOST[:PORT][,HOST[:PORT]...][/DATABASE][?tls=true|?tlsCa=FILE]");
  }
}
