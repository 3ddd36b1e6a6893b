package dev.stele.client;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Properties;

/** A version of Stele, such as {@code 1.4.0}. */
public record Version(String text) {
  /** The version of this library. */
  public static final Version CURRENT = read();

  public int major() {
    return part(0);
  }

  public int minor() {
    return part(1);
  }

  private int part(int index) {
    return Integer.parseInt(text.split("[.-]", -1)[index]);
  }

  private static Version read() {
    try (InputStream in = Version.class.getResourceAsStream("version.properties")) {
      Properties properties = new Properties();
      properties.load(Objects.requireNonNull(in));
      return new Version(properties.getProperty("version"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
