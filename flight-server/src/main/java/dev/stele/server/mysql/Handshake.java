package dev.stele.server.mysql;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.Engine;
import dev.stele.engine.session.Session;
import dev.stele.engine.settings.MySqlVariables;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;

/**
 * Greets a client and logs it in, by {@code caching_sha2_password}. It always asks for the password
 * itself, over TLS or else encrypted to an RSA key, since only a slow hash of it is kept.
 */
final class Handshake {
  private static final String PLUGIN = "caching_sha2_password";
  private static final int PROTOCOL = 10;
  private static final int NONCE_BYTES = 20;
  private static final int FIRST_NONCE_BYTES = 8;
  private static final int SWITCH_PLUGIN = 0xFE;
  private static final int MORE_DATA = 1;
  private static final int SEND_PASSWORD = 4;
  private static final byte[] ASKS_FOR_KEY = {2};
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Link link;
  private final Engine engine;
  private final long connectionId;
  private final PasswordKey key;
  private final boolean needsTls;
  private final byte[] nonce = new byte[NONCE_BYTES];

  /** A session, and what its client can do. */
  record Login(Session session, int capabilities) {}

  Handshake(Link link, Engine engine, long connectionId, PasswordKey key, boolean needsTls) {
    this.link = link;
    this.engine = engine;
    this.connectionId = connectionId;
    this.key = key;
    this.needsTls = needsTls;
    for (int i = 0; i < nonce.length; i++) {
      // Some clients take it for text.
      nonce[i] = (byte) RANDOM.nextInt('!', '~');
    }
  }

  Login run() {
    greet();
    try (Packet response = link.receive(PATIENCE)) {
      int capabilities = (int) response.integer(4) & Capabilities.OFFERED;
      if ((capabilities & Capabilities.PROTOCOL_41) == 0) {
        throw Packet.malformed("the client speaks a protocol older than 4.1");
      }
      if (needsTls && !link.isEncrypted()) {
        throw new SteleException(ErrorCode.AUTHENTICATION_FAILED, "This server takes only TLS");
      }
      // The greatest packet, the character set and a filler.
      var _ = response.bytes(4 + 1 + 23);
      String user = response.terminated();
      byte[] proof =
          (capabilities & Capabilities.LONG_AUTH_DATA) != 0
              ? response.counted()
              : response.bytes(response.u8());
      String database =
          (capabilities & Capabilities.WITH_DATABASE) != 0 ? response.terminated() : "";
      if (!response.terminated().equals(PLUGIN)) {
        link.answer()
            .begin()
            .integer(SWITCH_PLUGIN, 1)
            .terminated(PLUGIN)
            .bytes(nonce)
            .integer(0, 1)
            .end();
        proof = next();
      }
      Session session = engine.login(user, proof.length <= 1 ? "" : password(), link.origin());
      session.bindToMySqlConnection(connectionId);
      if (!database.isEmpty()) {
        Conversation.use(session, database);
      }
      link.answer().ok(0, Conversation.statusOf(session), 0);
      return new Login(session, capabilities);
    }
  }

  private void greet() {
    int offered = Capabilities.OFFERED | (needsTls ? Capabilities.TLS : 0);
    link.answer()
        .begin()
        .integer(PROTOCOL, 1)
        .terminated(MySqlVariables.version(Engine.VERSION))
        .integer(connectionId, 4)
        .bytes(Arrays.copyOf(nonce, FIRST_NONCE_BYTES))
        .integer(0, 1)
        .integer(offered, 2)
        .integer(Columns.TEXT, 1)
        .integer(Conversation.AUTO_COMMIT, 2)
        .integer(offered >>> 16, 2)
        .integer(NONCE_BYTES + 1, 1)
        .bytes(new byte[10])
        .bytes(Arrays.copyOfRange(nonce, FIRST_NONCE_BYTES, NONCE_BYTES + 1))
        .terminated(PLUGIN)
        .end();
  }

  private String password() {
    link.answer().begin().integer(MORE_DATA, 1).integer(SEND_PASSWORD, 1).end();
    byte[] sent = next();
    if (Arrays.equals(sent, ASKS_FOR_KEY)) {
      link.answer().begin().integer(MORE_DATA, 1).bytes(key.publicPem()).end();
      sent = key.decrypt(next(), nonce);
    }
    // MariaDB's client sends it plain if it wished for TLS, whether or not it got any.
    return new Packet(sent, 0, null).terminated();
  }

  private byte[] next() {
    try (Packet packet = link.receive(PATIENCE)) {
      return packet.rest();
    }
  }
}
