package dev.stele.server.kafka;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.ingest.JobSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/**
 * Turns a job's {@code property.} settings into those of Kafka's Java client. Doris's users write
 * librdkafka's names, so both are taken.
 */
final class ClientSettings {
  /** Others would let a job lose messages, or have the server load a class. */
  private static final Pattern PASSED =
      Pattern.compile(
          "(?!.*\\.class(es)?$)(sasl\\..*|ssl\\..*|security\\.protocol|client\\.(id|rack|dns\\.lookup)"
              + "|group\\.id|fetch\\..*|max\\.partition\\.fetch\\.bytes|.*\\.buffer\\.bytes"
              + "|request\\.timeout\\.ms|(reconnect|retry)\\.backoff.*|socket\\.connection\\..*)");

  /** Kafka's own. Others of the JDK would run what a job names. */
  private static final Pattern LOGIN =
      Pattern.compile(
          "\\s*(org\\.apache\\.kafka\\.common\\.security\\.[\\w.]+"
              + "|com\\.sun\\.security\\.auth\\.module\\.Krb5LoginModule)"
              + "\\s(\"([^\"\\\\\\r\\n]++|\\\\.)*+\"|[^\"';/]++)*+;\\s*");

  private final Map<String, String> given = new TreeMap<>();
  private final Map<String, Object> settings = new HashMap<>();

  private ClientSettings(Map<String, String> source) {
    source.forEach(
        (name, value) -> {
          if (name.startsWith(JobSource.CLIENT) && !name.equals(JobSource.DEFAULT_OFFSETS)) {
            given.put(name.substring(JobSource.CLIENT.length()), value);
          }
        });
  }

  static Map<String, Object> of(Map<String, String> source) {
    ClientSettings client = new ClientSettings(source);
    client.settings.putAll(
        Map.of(
            "bootstrap.servers",
            source.getOrDefault(JobSource.BROKERS, ""),
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "none",
            "enable.auto.commit",
            false,
            "allow.auto.create.topics",
            false,
            "enable.metrics.push",
            false,
            "metric.reporters",
            "",
            "metadata.max.age.ms",
            2000,
            "max.poll.records",
            8192));
    client.given.remove("isolation.level", "read_committed");
    client.translateSasl();
    client.translateTls();
    client.passTheRest();
    return client.settings;
  }

  private void translateSasl() {
    take("sasl.mechanisms").ifPresent(name -> given.put("sasl.mechanism", name));
    Optional<String> user = take("sasl.username");
    String password = take("sasl.password").orElse("");
    if (user.isPresent()) {
      String mechanism = given.computeIfAbsent("sasl.mechanism", _ -> "PLAIN");
      Class<?> module = mechanism.equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class;
      given.put(
          "sasl.jaas.config",
          "%s required username=%s password=%s;"
              .formatted(module.getName(), quoted(user.get()), quoted(password)));
    }
    String login = given.get("sasl.jaas.config");
    if (login != null && !LOGIN.matcher(login).matches()) {
      throw invalid("sasl.jaas.config must name one login module, of Kafka's own or Kerberos's.");
    }
  }

  private void translateTls() {
    pem("ssl.ca").ifPresent(text -> inPem("truststore", "certificates", text));
    pem("ssl.certificate").ifPresent(text -> inPem("keystore", "certificate.chain", text));
    pem("ssl.key").ifPresent(text -> inPem("keystore", "key", text));
    given.replace("ssl.endpoint.identification.algorithm", "none", "");
  }

  private void inPem(String store, String part, String text) {
    given.put("ssl." + store + ".type", "PEM");
    given.put("ssl." + store + "." + part, text);
  }

  /** The text that is given, or else that of the file. */
  private Optional<String> pem(String name) {
    return take(name + ".pem").or(() -> take(name + ".location").map(ClientSettings::read));
  }

  private void passTheRest() {
    given.forEach(
        (name, value) -> {
          if (!PASSED.matcher(name).matches() || !ConsumerConfig.configNames().contains(name)) {
            throw new SteleException(
                ErrorCode.NOT_SUPPORTED,
                "Routine load does not support Kafka's setting '" + name + "'. Leave it out.");
          }
          settings.put(name, value);
        });
  }

  private Optional<String> take(String name) {
    return Optional.ofNullable(given.remove(name));
  }

  private static String read(String location) {
    if (location.startsWith("FILE:")) {
      throw invalid(
          "Stele has no CREATE FILE. In place of '%s', give a path that every node has, or give the text in a setting that ends with .pem."
              .formatted(location));
    }
    try {
      return Files.readString(Path.of(location));
    } catch (IOException | InvalidPathException e) {
      throw invalid("Cannot read " + location + ": " + e);
    }
  }

  private static String quoted(String text) {
    String escaped = text.replaceAll("[\\\\\"]", "\\\\$0");
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
  }

  private static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_DEFINITION, message);
  }
}
