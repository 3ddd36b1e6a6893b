package dev.stele.engine.exec.workload;

import dev.stele.engine.metadata.UserId;
import dev.stele.engine.settings.Settings;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What every node that works on a query knows of it.
 *
 * @param id the same on every node, and for every part that a connector reads
 * @param text the start of the statement, which may hold secrets
 * @param timeoutSeconds 0 for none
 */
public record QueryLabel(
    String id,
    long session,
    UserId user,
    @Nullable String database,
    String text,
    Settings settings,
    long timeoutSeconds) {
  private static final int MOST_CHARACTERS = 1000;

  public QueryLabel {
    if (text.length() > MOST_CHARACTERS) {
      text = text.substring(0, text.offsetByCodePoints(MOST_CHARACTERS, -1));
    }
  }

  /** The id of a query that has a name of its own, which the id does not give away. */
  public static String idOf(String name) {
    UUID digest = UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
    return HexFormat.of().toHexDigits(digest.getLeastSignificantBits());
  }

  public static String newId() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }
}
