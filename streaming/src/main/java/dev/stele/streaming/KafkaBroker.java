package dev.stele.streaming;

import static dev.stele.testing.ServerProcess.HOST;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.testing.Certificate;
import dev.stele.testing.Folders;
import dev.stele.testing.Relay;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/**
 * A Kafka broker in this JVM, on loopback. Consumers reach it through a relay that counts what they
 * fetch, or else by TLS with a password.
 */
public final class KafkaBroker implements AutoCloseable {
  public static final String USER = "loader";
  public static final String PASSWORD = "it's a \"secret\\";

  private final Path folder = Folders.temporary();
  private final String own = freeAddress();
  private final String secure = freeAddress();
  private final Certificate certificate;
  private final Relay relay;
  private final KafkaRaftServer server;
  private final Admin admin;

  public KafkaBroker() throws IOException {
    String counted = freeAddress();
    relay = new Relay(URI.create("//" + counted).getPort());
    certificate = Certificate.in(folder);
    String text = settings(counted, freeAddress());
    String file = Files.writeString(folder.resolve("server.properties"), text).toString();
    String[] format = {"format", "--config", file, "--cluster-id=" + Uuid.randomUuid()};
    StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    Properties settings = new Properties();
    settings.load(new StringReader(text));
    server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
    server.startup();
    admin = Admin.create(Map.of("bootstrap.servers", own));
  }

  /** For consumers whose bytes are counted. */
  public String address() {
    return relay.address();
  }

  /** For consumers that use SASL's PLAIN mechanism over TLS. */
  public String secureAddress() {
    return secure;
  }

  /** The broker's own, as PEM. */
  public Path certificate() {
    return certificate.pem();
  }

  /** All that has been sent to consumers at {@link #address}. */
  public long fetchedBytes() {
    return relay.repliedBytes();
  }

  /** What a topic takes on disk, which is what a consumer must fetch to read it once. */
  public long storedBytes(String topic) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("data"), 2)) {
      return files
          .filter(file -> file.toString().matches(".*/" + topic + "-\\d+/\\d+\\.log"))
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }

  public Admin admin() {
    return admin;
  }

  /** Returns once the broker serves the topic. */
  public void createTopic(String name, int partitions) {
    admin
        .createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .join();
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      var _ = producer.partitionsFor(name);
    }
  }

  public KafkaProducer<String, String> producer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.put("bootstrap.servers", own);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  @Override
  public void close() throws IOException {
    admin.close();
    relay.close();
    server.shutdown();
    server.awaitShutdown();
    Folders.delete(folder);
  }

  private String settings(String counted, String controller) {
    return """
        process.roles=broker,controller
        node.id=1
        log.dirs=%1$s/data
        controller.quorum.voters=1@%6$s
        controller.listener.names=CONTROLLER
        inter.broker.listener.name=OWN
        listeners=OWN://%2$s,COUNTED://%3$s,SECURE://%5$s,CONTROLLER://%6$s
        advertised.listeners=OWN://%2$s,COUNTED://%4$s,SECURE://%5$s
        listener.security.protocol.map=OWN:PLAINTEXT,COUNTED:PLAINTEXT,SECURE:SASL_SSL,CONTROLLER:PLAINTEXT
        sasl.enabled.mechanisms=PLAIN
        listener.name.secure.plain.sasl.jaas.config=\
        org.apache.kafka.common.security.plain.PlainLoginModule required user_%7$s="%8$s";
        ssl.keystore.location=%10$s
        ssl.keystore.password=%9$s
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        log.cleaner.dedupe.buffer.size=2097152
        controlled.shutdown.enable=false
        """
        .formatted(
            folder,
            own,
            counted,
            relay.address(),
            secure,
            controller,
            USER,
            // Escaped once for JAAS, and again for the file.
            PASSWORD.replaceAll("[\\\\\"]", "\\\\$0").replace("\\", "\\\\"),
            Certificate.STORE_PASSWORD,
            certificate.store());
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.ofLiteral(HOST))) {
      return HOST + ":" + socket.getLocalPort();
    }
  }
}
