package dev.stele.jdbc;

import dev.stele.client.SteleClient;
import dev.stele.client.Version;
import dev.stele.jdbc.defaults.Unsupported;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:stele://HOST[:PORT][,HOST[:PORT]...][/DATABASE]}. The properties
 * {@code user}, {@code password}, {@code tls} and {@code tlsCa} may also follow a {@code ?} in the
 * URL.
 */
public final class SteleDriver implements Driver {
  static final String SCHEME = "jdbc:stele:";
  static final String USER = "user";
  static final String PASSWORD = "password";
  private static final String TLS = "tls";
  private static final String TLS_CA = "tlsCa";
  private static final String DEFAULT_USER = "root";

  static {
    try {
      DriverManager.registerDriver(new SteleDriver());
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot register Stele's driver", e);
    }
    try {
      SparkDialect.register();
    } catch (LinkageError e) {
      // Spark is not on the class path.
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    return acceptsURL(url)
        ? open(
            url,
            properties != null ? properties : new Properties(),
            DriverManager.getLoginTimeout())
        : null;
  }

  /** A timeout of 0 is the default one. */
  static Connection open(String url, Properties given, int seconds) throws SQLException {
    String[] parts = url.split("\\?", 2);
    Map<String, String> inUrl = parts.length == 2 ? parseQuery(parts[1]) : Map.of();
    String user = given.getProperty(USER, inUrl.getOrDefault(USER, DEFAULT_USER));
    String password = given.getProperty(PASSWORD, inUrl.getOrDefault(PASSWORD, ""));
    String authority = given.getProperty(TLS_CA, inUrl.getOrDefault(TLS_CA, ""));
    String target =
        parts[0]
            + (authority.isEmpty()
                ? "?tls=" + given.getProperty(TLS, inUrl.getOrDefault(TLS, "false"))
                : "?tlsCa=" + authority);
    Duration timeout =
        seconds > 0 ? Duration.ofSeconds(seconds) : SteleClient.DEFAULT_LOGIN_TIMEOUT;
    return new SteleConnection(
        SqlErrors.translate(() -> SteleClient.connect(target, user, password, timeout)),
        parts[0],
        user);
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw SqlErrors.invalidArgument("The URL is null");
    }
    return url.startsWith(SCHEME);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    Properties given = properties != null ? properties : new Properties();
    return new DriverPropertyInfo[] {
      new DriverPropertyInfo(USER, given.getProperty(USER, DEFAULT_USER)),
      new DriverPropertyInfo(PASSWORD, given.getProperty(PASSWORD)),
      new DriverPropertyInfo(TLS, given.getProperty(TLS, "false")),
      new DriverPropertyInfo(TLS_CA, given.getProperty(TLS_CA))
    };
  }

  @Override
  public int getMajorVersion() {
    return Version.CURRENT.major();
  }

  @Override
  public int getMinorVersion() {
    return Version.CURRENT.minor();
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw Unsupported.feature("getParentLogger");
  }

  /** Errors quote nothing from the URL, since it may hold a password. */
  private static Map<String, String> parseQuery(String query) throws SQLException {
    Map<String, String> properties = new HashMap<>();
    for (String pair : query.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length != 2 || !Set.of(USER, PASSWORD, TLS, TLS_CA).contains(parts[0])) {
        throw SqlErrors.invalidArgument(
            "After its ?, the URL may hold only user=NAME, password=TEXT, tls=true and tlsCa=FILE, joined by &");
      }
      try {
        // A plus stands for a space in forms, but not in a URL.
        properties.put(
            parts[0], URLDecoder.decode(parts[1].replace("+", "%2B"), StandardCharsets.UTF_8));
      } catch (IllegalArgumentException e) {
        throw SqlErrors.invalidArgument("Write a % in the URL's " + parts[0] + " as %25");
      }
    }
    return properties;
  }
}
