package dev.stele.engine.metadata;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Keeps the secrets among properties from users and logs. */
public final class SecretProperties {
  /** Stands in for a secret. */
  public static final String HIDDEN = "*XXX";

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "secret|passw|token|credential|jaas|key|^header\\.", Pattern.CASE_INSENSITIVE);
  private static final Pattern USER_IN_ADDRESS = Pattern.compile("(?<=://)[^/\\s]*(?=@)");

  private SecretProperties() {}

  /** The properties in order of name, without anything that may be a secret. */
  public static SortedMap<String, String> shown(Map<String, String> properties) {
    SortedMap<String, String> shown = new TreeMap<>(properties);
    shown.replaceAll(
        (key, value) ->
            SECRET_NAME.matcher(key).find()
                ? HIDDEN
                : USER_IN_ADDRESS.matcher(value).replaceAll(HIDDEN));
    return shown;
  }
}
