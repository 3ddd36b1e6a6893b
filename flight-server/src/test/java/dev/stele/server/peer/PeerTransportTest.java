package dev.stele.server.peer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.NotDeliveredException;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.server.peer.MemberList.Member;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PeerTransportTest {
  private static final String HOST = "127.0.0.1";
  private static final String WORDS = "correct horse battery staple";
  private static final ClusterSecret SECRET = new ClusterSecret(WORDS);
  private static final Duration LONG = Duration.ofSeconds(60);
  private static final Set<Node.Role> ROLES = Set.of(Node.Role.FRONTEND);

  @TempDir Path folder;
  private final List<PeerTransport> opened = new ArrayList<>();
  private final NodeAddress first = freeAddress();

  /** Node 1 listens at {@link #first}, node 2 anywhere, and node 3 has been removed. */
  private final MemberList members =
      new MemberList(
          1,
          4,
          List.of(new Member(1, "i1", first, true, true), new Member(2, "i2", first, true, true)));

  @AfterEach
  void close() {
    for (PeerTransport transport : opened) {
      transport.close();
    }
  }

  @Test
  void carriesRequestsRepliesAndFailures() throws IOException {
    PeerTransport callee = callee();
    PeerTransport caller = caller("c", 2, "i2", SECRET);
    byte[] bulk = new byte[20 << 20];
    new Random(1).nextBytes(bulk);
    callee.serve("who", (from, _) -> new byte[] {(byte) from});
    callee.serve(
        "conflict",
        (_, _) -> {
          throw new SteleException(ErrorCode.CONFLICT, "too late");
        });

    assertThat(caller.call(1, "echo", bulk, LONG).join()).isEqualTo(bulk);
    assertThat(caller.call(1, "who", new byte[0], LONG).join()).containsExactly(2);
    assertThat(failure(caller, 1, "conflict"))
        .hasMessage("too late")
        .matches(e -> ((SteleException) e).code() == ErrorCode.CONFLICT);
    assertThat(failure(caller, 1, "unserved")).isInstanceOf(NotDeliveredException.class);
  }

  @Test
  void aCallThatHangsDelaysNoOtherAndItsLateReplyReachesNobody() throws IOException {
    CompletableFuture<byte[]> late = new CompletableFuture<>();
    callee().serve("hang", (_, _) -> late.join());
    PeerTransport caller = caller("c", 2, "i2", SECRET);
    CompletableFuture<byte[]> patient = caller.call(1, "hang", new byte[0], LONG);
    assertThat(caller.call(1, "echo", new byte[] {1}, LONG).join()).containsExactly(1);

    assertThatThrownBy(caller.call(1, "hang", new byte[0], Duration.ofMillis(100))::join)
        .hasCauseInstanceOf(SteleException.class);
    late.complete(new byte[] {9});
    assertThat(patient.join()).containsExactly(9);
    for (byte i = 0; i < 5; i++) {
      assertThat(caller.call(1, "echo", new byte[] {i}, LONG).join()).containsExactly(i);
    }
  }

  @Test
  void aStoppedNodeRefusesAndARestartedOneAnswersTheNextCall() throws IOException {
    PeerTransport callee = callee();
    PeerTransport caller = caller("c", 2, "i2", SECRET);
    caller.call(1, "echo", new byte[0], LONG).join();
    callee.close();
    await()
        .atMost(LONG)
        .until(() -> failure(caller, 1, "echo").getCause() instanceof ConnectException);
    assertThat(failure(caller, 1, "echo")).isInstanceOf(NotDeliveredException.class);

    callee();
    assertThat(caller.call(1, "echo", new byte[] {1}, LONG).join()).containsExactly(1);
  }

  @Test
  void aNodeThatHasMovedIsFoundOnceItHasSaidHello() throws IOException {
    PeerTransport callee = callee();
    caller("c", 2, "i2", SECRET);
    await()
        .atMost(LONG)
        .ignoreExceptions()
        .until(() -> callee.call(2, "echo", new byte[1], LONG).join().length == 1);
  }

  @Test
  void refusesThoseWhoDoNotBelongAndSaysWhy() throws IOException {
    callee();
    assertThat(failure(caller("c", 2, "i2", new ClusterSecret("guess")), 1, "echo"))
        .hasMessageContaining("different values of STELE_CLUSTER_SECRET");
    assertThat(failure(caller("other", 2, "i2", SECRET), 1, "echo"))
        .hasMessageContaining("another cluster");
    assertThat(failure(caller("c", 2, "wiped", SECRET), 1, "echo"))
        .hasMessageContaining("another data folder");
    PeerTransport newcomer = caller("c", 4, "i4", SECRET);
    assertThat(failure(newcomer, 2, "echo")).hasMessageContaining("Node 1 listens there now");
    assertThat(newcomer.call(1, "echo", new byte[1], LONG).join()).hasSize(1);

    PeerTransport removed = caller("c", 3, "i3", SECRET);
    assertThat(failure(removed, 1, "echo")).hasMessageContaining("Node 3 has been removed");
    assertThat(removed.removed().join()).hasMessageContaining("Node 3 has been removed");
  }

  @Test
  void anApplicantCanOnlyJoin() throws IOException {
    callee();
    try (Wire wire = Wire.connect(HOST, first.peerPort(), LONG, null)) {
      assertThat(wire.greet(SECRET, new Hello("", 0, "new", first, 0)).isDone()).isTrue();
      assertThat(wire.call("echo", new byte[0], LONG).status()).isEqualTo(Reply.Status.REFUSED);
    }
  }

  @Test
  void aRecordedHandshakeHoldsNoSecretAndOpensNoOtherConnection() throws IOException {
    callee();
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    Socket recording =
        new Socket(InetAddress.getLoopbackAddress(), first.peerPort()) {
          @Override
          public OutputStream getOutputStream() throws IOException {
            OutputStream out = super.getOutputStream();
            return new OutputStream() {
              @Override
              public void write(int value) throws IOException {
                said.write(value);
                out.write(value);
              }
            };
          }
        };
    try (Wire wire = new Wire(recording, recording)) {
      assertThat(wire.greet(SECRET, new Hello("c", 2, "i2", first, 1)).isDone()).isTrue();
    }
    assertThat(said.toString(ISO_8859_1)).contains("i2").doesNotContain(WORDS);

    try (Socket again = new Socket(InetAddress.getLoopbackAddress(), first.peerPort())) {
      again.getOutputStream().write(said.toByteArray());
      InputStream answer = again.getInputStream();
      answer.skipNBytes(40);
      assertThat(answer.readAllBytes()).containsExactly(0);
    }
  }

  @Test
  void aCalleeThatCannotSignIsNotBelieved() throws IOException {
    try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Wire wire = Wire.connect(HOST, port.getLocalPort(), LONG, null);
        Socket pretender = port.accept()) {
      String welcome = "STLP\0\0\0\1" + "n".repeat(32) + "\1D\0\0\0\0" + "s".repeat(32);
      pretender.getOutputStream().write(welcome.getBytes(ISO_8859_1));
      assertThat(wire.greet(SECRET, new Hello("c", 2, "i2", first, 1)).failure().code())
          .isEqualTo(ErrorCode.AUTHENTICATION_FAILED);
    }
  }

  @Test
  void aJoinThatWasCutShortIsRepeatedAsTheSameApplicant() {
    List<Applicant> asked = new ArrayList<>();
    assertThatThrownBy(
            () ->
                Roster.join(
                    folder,
                    first,
                    ROLES,
                    applicant -> {
                      asked.add(applicant);
                      throw new SteleException(ErrorCode.OUTCOME_UNKNOWN, "no reply");
                    }))
        .hasMessage("no reply");
    assertThat(Roster.read(folder)).isEmpty();

    Roster.join(folder, first, ROLES, _ -> new Admission("c", 2, members));
    assertThat(Roster.read(folder).orElseThrow().incarnation())
        .isEqualTo(asked.getFirst().incarnation());
  }

  private PeerTransport callee() throws IOException {
    return open(first, "c", 1, "i1", SECRET);
  }

  private PeerTransport caller(String cluster, long id, String incarnation, ClusterSecret secret)
      throws IOException {
    return open(freeAddress(), cluster, id, incarnation, secret);
  }

  private PeerTransport open(
      NodeAddress address, String cluster, long id, String incarnation, ClusterSecret secret)
      throws IOException {
    Path own = Files.createTempDirectory(folder, "node");
    new NodeFile(NodeFile.VERSION, cluster, id, incarnation, ROLES, members).write(own);
    PeerTransport transport = new PeerTransport(address, secret, null);
    opened.add(transport);
    transport.serve("echo", (_, request) -> request);
    transport.start(Roster.read(own).orElseThrow(), _ -> true);
    return transport;
  }

  private static Throwable failure(PeerTransport caller, long node, String method) {
    return catchThrowable(caller.call(node, method, new byte[0], LONG)::join).getCause();
  }

  /** Stays below the ports that the system gives to outgoing connections. */
  private static NodeAddress freeAddress() {
    while (true) {
      int port = ThreadLocalRandom.current().nextInt(10_000, 32_000);
      try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return new NodeAddress(HOST, 0, 0, port);
      } catch (IOException _) {
        // Another one will be free.
      }
    }
  }
}
