package dev.stele.jdbc;

import dev.stele.jdbc.defaults.SelfWrapper;
import dev.stele.jdbc.defaults.Unsupported;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens connections, for a pool or a container that sets its properties. It pools none itself. */
public final class SteleDataSource implements DataSource, SelfWrapper {
  private volatile String url = "jdbc:stele://127.0.0.1";
  private volatile @Nullable String user;
  private volatile @Nullable String password;
  private volatile int loginSeconds;
  private volatile @Nullable PrintWriter logWriter;

  public String getUrl() {
    return url;
  }

  /** As {@link SteleDriver} takes it. */
  public void setUrl(String url) {
    this.url = url;
  }

  public @Nullable String getUser() {
    return user;
  }

  public void setUser(@Nullable String user) {
    this.user = user;
  }

  public void setPassword(@Nullable String password) {
    this.password = password;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return getConnection(user, password);
  }

  @Override
  public Connection getConnection(@Nullable String name, @Nullable String secret)
      throws SQLException {
    Properties given = new Properties();
    if (name != null) {
      given.setProperty(SteleDriver.USER, name);
    }
    if (secret != null) {
      given.setProperty(SteleDriver.PASSWORD, secret);
    }
    return SteleDriver.open(url, given, loginSeconds);
  }

  @Override
  public int getLoginTimeout() {
    return loginSeconds;
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    SqlErrors.requireNotNegative(seconds, "timeout");
    loginSeconds = seconds;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  /** The driver has nothing to write to it. */
  @Override
  public void setLogWriter(@Nullable PrintWriter out) {
    logWriter = out;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw Unsupported.feature("getParentLogger");
  }
}
