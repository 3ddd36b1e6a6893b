package dev.stele.server.peer;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.server.tls.Tls;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection between two nodes, which carries one call at a time. Each side proves that it
 * knows the secret by signing the other's fresh nonce, and the callee signs nothing before the
 * caller has.
 *
 * <pre>
 * callee: "STLP"  version:i32  nonce:32
 * caller: nonce:32  hello:bytes  signature:32
 * callee: 0, if the signature is wrong; or else 1  reply  signature:32
 * then, for each call:
 * caller: method:utf  request:bytes
 * callee: reply
 *
 * reply = status:u8 body:bytes      bytes = length:i32 byte*      (big-endian)
 * </pre>
 */
final class Wire implements AutoCloseable {
  private static final int MAGIC = 0x53544c50;
  private static final int VERSION = 1;
  private static final int NONCE_BYTES = 32;
  private static final int MAX_HANDSHAKE_BYTES = 4 << 10;
  private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(10);
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Socket socket;
  private final DataInputStream in;
  private final DataOutputStream out;

  /** The second is the first itself, or TLS over it. Closing the first never blocks. */
  Wire(Socket socket, Socket carrier) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    in = new DataInputStream(new BufferedInputStream(carrier.getInputStream()));
    out = new DataOutputStream(new BufferedOutputStream(carrier.getOutputStream()));
  }

  static Wire connect(String host, int port, Duration timeout, @Nullable Tls tls)
      throws IOException {
    Socket socket = new Socket();
    try {
      int millis = Math.clamp(timeout.toMillis(), 1, (int) HANDSHAKE_TIMEOUT.toMillis());
      socket.connect(new InetSocketAddress(host, port), millis);
      socket.setSoTimeout(millis);
      return new Wire(socket, tls == null ? socket : tls.call(socket, host));
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** The caller's half of the handshake. Returns the callee's verdict. */
  Reply greet(ClusterSecret secret, Hello hello) throws IOException {
    if (in.readInt() != MAGIC || in.readInt() != VERSION) {
      throw new ProtocolException("It is not the peer port of this release of Stele");
    }
    byte[] theirs = read(NONCE_BYTES);
    byte[] mine = nonce();
    byte[] said = Json.write(hello);
    out.write(mine);
    writeBytes(said);
    out.write(secret.sign("hello", theirs, mine, said));
    out.flush();
    if (in.readBoolean()) {
      Reply verdict = readReply(MAX_HANDSHAKE_BYTES);
      if (isSigned(sign(secret, verdict, theirs, mine, said))) {
        socket.setSoTimeout(0);
        return verdict;
      }
    }
    return Reply.of(
        Reply.Status.REFUSED,
        ErrorCode.AUTHENTICATION_FAILED,
        "The two nodes have different values of " + ClusterSecret.VARIABLE + ".");
  }

  /** The callee's half of the handshake. Returns the hello of a caller that may go on. */
  @Nullable Hello answer(ClusterSecret secret, Function<Hello, Reply> judge) throws IOException {
    socket.setSoTimeout((int) HANDSHAKE_TIMEOUT.toMillis());
    byte[] mine = nonce();
    out.writeInt(MAGIC);
    out.writeInt(VERSION);
    out.write(mine);
    out.flush();
    byte[] theirs = read(NONCE_BYTES);
    byte[] said = readBytes(MAX_HANDSHAKE_BYTES);
    boolean genuine = isSigned(secret.sign("hello", mine, theirs, said));
    out.writeBoolean(genuine);
    if (!genuine) {
      out.flush();
      return null;
    }
    Hello hello = Json.read(said, Hello.class);
    Reply verdict = judge.apply(hello);
    writeReply(verdict);
    out.write(sign(secret, verdict, mine, theirs, said));
    out.flush();
    socket.setSoTimeout(0);
    return verdict.isDone() ? hello : null;
  }

  void writeCall(String method, byte[] request) throws IOException {
    out.writeUTF(method);
    writeBytes(request);
    out.flush();
  }

  String readMethod() throws IOException {
    return in.readUTF();
  }

  byte[] readRequest() throws IOException {
    return readBytes(Integer.MAX_VALUE);
  }

  void writeReply(Reply reply) throws IOException {
    out.writeByte(reply.status().letter);
    writeBytes(reply.body());
    out.flush();
  }

  Reply readReply() throws IOException {
    return readReply(Integer.MAX_VALUE);
  }

  /** Makes a call and waits for its reply, on a connection that nothing else reads. */
  Reply call(String method, byte[] request, Duration timeout) throws IOException {
    socket.setSoTimeout((int) timeout.toMillis());
    writeCall(method, request);
    return readReply();
  }

  /** Also ends a read or a write that another thread is in. */
  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException _) {
      // Nothing is left to do with a socket that cannot even be closed.
    }
  }

  private Reply readReply(int maxBytes) throws IOException {
    int letter = in.readUnsignedByte();
    Reply.Status status =
        Arrays.stream(Reply.Status.values())
            .filter(candidate -> candidate.letter == letter)
            .findAny()
            .orElseThrow(() -> new ProtocolException("A reply has the status " + letter));
    return new Reply(status, readBytes(maxBytes));
  }

  private void writeBytes(byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private byte[] readBytes(int max) throws IOException {
    int length = in.readInt();
    if (length < 0 || length > max) {
      throw new ProtocolException("A message has the length " + length);
    }
    return read(length);
  }

  private byte[] read(int length) throws IOException {
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }

  private boolean isSigned(byte[] expected) throws IOException {
    return MessageDigest.isEqual(expected, read(ClusterSecret.SIGNATURE_BYTES));
  }

  private static byte[] sign(
      ClusterSecret secret, Reply verdict, byte[] calleeNonce, byte[] callerNonce, byte[] hello) {
    return secret.sign(
        "verdict " + verdict.status().letter, calleeNonce, callerNonce, hello, verdict.body());
  }

  private static byte[] nonce() {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    return nonce;
  }
}
