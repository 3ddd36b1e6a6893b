package dev.stele.trino.settings;

import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import java.util.List;
import java.util.Map;

/**
 * A catalog's properties.
 *
 * @param url {@code HOST[:PORT][,HOST[:PORT]...]}
 */
public record SteleConfig(String url, String user, String password) {
  private static final String URL = "stele.url";
  private static final String USER = "stele.user";
  private static final String PASSWORD = "stele.password";
  private static final List<String> KNOWN = List.of(URL, USER, PASSWORD);

  /** Fails on a property that is missing or unknown. */
  public static SteleConfig of(Map<String, String> properties) {
    for (String name : properties.keySet()) {
      if (!KNOWN.contains(name)) {
        throw invalid("Unknown catalog property %s; expected one of %s".formatted(name, KNOWN));
      }
    }
    String url = properties.getOrDefault(URL, "").strip();
    if (url.isEmpty()) {
      throw invalid("The catalog needs the property " + URL + ", such as 127.0.0.1:8070");
    }
    return new SteleConfig(
        url, properties.getOrDefault(USER, "root").strip(), properties.getOrDefault(PASSWORD, ""));
  }

  @Override
  public String toString() {
    return user + " at " + url;
  }

  private static TrinoException invalid(String message) {
    return new TrinoException(StandardErrorCode.CONFIGURATION_INVALID, message);
  }
}
