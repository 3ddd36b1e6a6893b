package dev.stele.server.flight;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.wire.FlightProtocol;
import dev.stele.engine.Engine;
import io.grpc.Metadata;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import org.apache.arrow.flight.impl.Flight;

/** Trades a password for a bearer token, and a token for its session. */
final class Logins {
  private static final Duration IDLE_TIME = Duration.ofHours(1);
  private static final int MAX_SESSIONS = 65_536;

  private final Engine engine;
  private final Leases<Login> sessions;

  Logins(Engine engine, InstantSource clock) {
    this.engine = engine;
    sessions = new Leases<>(clock, IDLE_TIME, MAX_SESSIONS, _ -> {});
  }

  void handshake(IncomingCall call) {
    String secret = basicCredentials(call);
    int colon = secret.indexOf(':');
    if (colon < 0) {
      throw notLoggedIn();
    }
    Login login =
        new Login(
            engine.login(secret.substring(0, colon), secret.substring(colon + 1), call.origin()));
    Metadata headers = new Metadata();
    headers.put(FlightProtocol.AUTHORIZATION, FlightProtocol.BEARER + sessions.add(login));
    call.sendHeaders(headers);
    call.send(Flight.HandshakeResponse.getDefaultInstance());
  }

  /** The caller's session, which cannot expire while it is held. */
  Leases<Login>.Hold authenticate(IncomingCall call) {
    Leases<Login>.Hold login = sessions.hold(token(call));
    if (login == null) {
      throw new SteleException(
          ErrorCode.AUTHENTICATION_FAILED,
          "The session is unknown: it was closed, it expired, or the server restarted."
              + " Connect again.");
    }
    return login;
  }

  void logOut(IncomingCall call) {
    sessions.remove(token(call));
  }

  void sweep() {
    sessions.sweep();
  }

  private static String token(IncomingCall call) {
    String token = call.credentials(FlightProtocol.BEARER);
    if (token == null) {
      throw notLoggedIn();
    }
    return token;
  }

  private static String basicCredentials(IncomingCall call) {
    String encoded = call.credentials(FlightProtocol.BASIC);
    if (encoded == null) {
      throw notLoggedIn();
    }
    try {
      return new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException _) {
      throw notLoggedIn();
    }
  }

  private static SteleException notLoggedIn() {
    return new SteleException(
        ErrorCode.AUTHENTICATION_FAILED,
        "Log in first: send a user and password in a Handshake's Basic authorization header,"
            + " and then the bearer token that it returns with every call");
  }
}
