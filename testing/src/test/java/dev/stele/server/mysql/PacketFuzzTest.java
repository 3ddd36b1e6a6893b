package dev.stele.server.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.testing.ServerProcess;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Damaged packets and statements get an error or a closed connection, and never a fault. */
@Timeout(180)
class PacketFuzzTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final byte[] LOGIN =
      join(HEX.parseHex("01820800" + "00".repeat(28)), text("root\0\0caching_sha2_password\0"));

  /** Runs statement 1 with a LONGLONG, a DATETIME, a DECIMAL and a string. */
  private static final byte[] EXECUTE =
      HEX.parseHex(
          "17010000000001000000"
              + "0001"
              + "08000c00f600fd00"
              + "0700000000000000"
              + "07eb070102030405"
              + "03312e35"
              + "0161");

  private static final List<String> STATEMENTS =
      List.of(
          "SELECT k , sum ( v ) OVER ( ORDER BY k ) FROM t WHERE k IN ( SELECT v FROM t ) LIMIT 1",
          "INSERT INTO t ( k , v ) VALUES ( 1 , CAST ( '2' AS INT ) )",
          "CREATE TABLE u ( a INT NOT NULL , b ARRAY < INT > ) DUPLICATE KEY ( a ) PROPERTIES ( 'replication_num' = '1' )",
          "ALTER TABLE t ADD COLUMN c DECIMAL ( 9 , 2 ) DEFAULT '1' AFTER v",
          "GRANT SELECT , LOAD ON fuzz . * TO 'nobody' @ '%'",
          "ALTER ROUTINE LOAD FOR j COLUMNS ( a , b = a + 1 ) , WHERE ( a > 1 ) PROPERTIES ( 'format' = 'json' )",
          "SET NAMES utf8mb4 , sql_mode = concat ( @@sql_mode , 'x' ) , query_timeout = 5",
          "SHOW FULL TABLES FROM fuzz WHERE Table_type = 'VIEW'");

  private final Random random = new Random(11);

  @Test
  void theServerAnswersOrHangsUp() throws IOException {
    try (ServerProcess server = ServerProcess.start()) {
      for (int i = 0; i < 200; i++) {
        try (Socket socket = connect(server)) {
          byte[] frame = frame(LOGIN, 1);
          socket.getOutputStream().write(damage(frame));
          socket.shutdownOutput();
          assertThat(new String(socket.getInputStream().readAllBytes(), ISO_8859_1))
              .doesNotContain("#XX000");
        }
      }
      try (Socket socket = connect(server)) {
        socket.getOutputStream().write(frame(LOGIN, 1));
        assertThat(read(socket)[0]).isZero();
        for (String sql :
            List.of("CREATE DATABASE fuzz", "USE fuzz", "CREATE TABLE t (k INT, v INT)")) {
          assertThat(ask(socket, text("\3" + sql))).doesNotContain("#");
        }
        assertThat(ask(socket, text("\26SELECT ?, ?, ?, ?")) + ask(socket, EXECUTE))
            .contains("1.5")
            .doesNotContain("#");
        for (int i = 0; i < 3000; i++) {
          byte[] command = i % 3 == 0 ? damage(EXECUTE) : text("\3" + jumble());
          if (command.length > 0
              && command[0] != 0x01
              && command[0] != 0x19
              && command[0] != 0x1F) {
            assertThat(ask(socket, command))
                .as(new String(command, ISO_8859_1))
                .doesNotContain("#XX000");
          }
        }
      }
      assertThat(server.warnings()).isEmpty();
    }
  }

  private byte[] damage(byte[] sound) {
    byte[] bytes =
        Arrays.copyOf(sound, random.nextInt(4) == 0 ? random.nextInt(sound.length) : sound.length);
    for (int i = random.nextInt(3); i >= 0 && bytes.length > 0; i--) {
      bytes[random.nextInt(bytes.length)] =
          (byte) (random.nextBoolean() ? random.nextInt() : 0xFB + random.nextInt(5));
    }
    return bytes;
  }

  /** A statement with some words dropped, or replaced by those of another. */
  private String jumble() {
    List<String> words = words();
    for (int i = random.nextInt(3); i >= 0; i--) {
      List<String> others = words();
      words.set(
          random.nextInt(words.size()),
          random.nextInt(3) == 0 ? "" : others.get(random.nextInt(others.size())));
    }
    return String.join(" ", words);
  }

  private List<String> words() {
    return Arrays.asList(STATEMENTS.get(random.nextInt(STATEMENTS.size())).split(" ", -1));
  }

  /** The answer, which ends where that to an unknown command after it begins. */
  private static String ask(Socket socket, byte[] command) throws IOException {
    socket.getOutputStream().write(join(frame(command, 0), frame(new byte[] {0x7F}, 100)));
    StringBuilder answer = new StringBuilder();
    while (true) {
      String packet = new String(read(socket), ISO_8859_1);
      if (packet.contains("command 0x7F") && (command[0] != 0x7F || answer.length() > 0)) {
        return answer.toString();
      }
      answer.append(packet);
    }
  }

  private static Socket connect(ServerProcess server) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.mySqlPort());
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(60_000);
    assertThat(new String(read(socket), ISO_8859_1)).contains("Stele");
    return socket;
  }

  private static byte[] read(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return in.readNBytes(Integer.reverseBytes(in.readInt()) & 0xFFFFFF);
  }

  private static byte[] frame(byte[] payload, int sequence) {
    return join(
        ByteBuffer.allocate(4).putInt(Integer.reverseBytes(payload.length) | sequence).array(),
        payload);
  }

  private static byte[] join(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }

  private static byte[] text(String text) {
    return text.getBytes(UTF_8);
  }
}
