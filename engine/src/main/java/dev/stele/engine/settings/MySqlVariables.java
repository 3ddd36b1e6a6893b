package dev.stele.engine.settings;

import static java.util.Map.entry;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The variables that MySQL's clients read and set. None of them changes anything in Stele, so each
 * can be set only to a value that says what Stele does anyway.
 */
public final class MySqlVariables {
  public static final int MAX_PACKET_BYTES = 64 << 20;
  public static final Duration IDLE_TIME = Duration.ofHours(8);

  /** A session keeps these two for itself. */
  public static final String AUTOCOMMIT = "autocommit";

  public static final String READ_ONLY = "transaction_read_only";

  private static final String UTF_8_NAMES = "utf8(mb[34])?(_\\w+)?|null";
  private static final String ISOLATIONS = "READ-(UN)?COMMITTED";

  /** Modes that would have the server read a statement in another way. */
  private static final String MODES = "(?!.*(ANSI|PIPES_AS_CONCAT|NO_BACKSLASH_ESCAPES|ORACLE)).*";

  /** The value, and a pattern of what it may be set to. */
  private record Fixed(Literal value, String accepted) {}

  private static final SortedMap<String, Fixed> ALL =
      new TreeMap<>(
          Map.ofEntries(
              entry("auto_increment_increment", number(1)),
              entry("character_set_client", text("utf8mb4", UTF_8_NAMES)),
              entry("character_set_connection", text("utf8mb4", UTF_8_NAMES)),
              entry("character_set_database", text("utf8mb4", UTF_8_NAMES)),
              entry("character_set_results", text("utf8mb4", UTF_8_NAMES)),
              entry("character_set_server", text("utf8mb4", UTF_8_NAMES)),
              entry("collation_connection", text("utf8mb4_0900_bin", UTF_8_NAMES)),
              entry("collation_database", text("utf8mb4_0900_bin", UTF_8_NAMES)),
              entry("collation_server", text("utf8mb4_0900_bin", UTF_8_NAMES)),
              entry("group_commit", text("sync_mode", "(off|sync|async)_mode")),
              entry("init_connect", text("", "")),
              entry("interactive_timeout", new Fixed(Literal.of(IDLE_TIME.toSeconds()), "\\d+")),
              entry("license", text("Apache-2.0", "Apache-2.0")),
              entry("lower_case_table_names", number(0)),
              entry("max_allowed_packet", number(MAX_PACKET_BYTES)),
              entry("net_buffer_length", number(16_384)),
              entry("performance_schema", number(0)),
              entry("query_cache_size", number(0)),
              entry("query_cache_type", text("OFF", "OFF|0")),
              entry("session_track_system_variables", text("", ".*")),
              entry("sql_auto_is_null", number(0)),
              entry("sql_mode", text("ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES", MODES)),
              entry("sql_select_limit", new Fixed(Literal.of(Long.MAX_VALUE), "\\d{19,}")),
              entry("transaction_isolation", text("READ-COMMITTED", ISOLATIONS)),
              entry("tx_isolation", text("READ-COMMITTED", ISOLATIONS)),
              entry("version_comment", text("Stele", "Stele")),
              entry("wait_timeout", new Fixed(Literal.of(IDLE_TIME.toSeconds()), "\\d+"))));

  private MySqlVariables() {}

  /** The version that such a client is told, from which it chooses how to speak. */
  public static String version(String ownVersion) {
    return "8.0.33-Stele-" + ownVersion;
  }

  /** In order. */
  public static Set<String> names() {
    return Collections.unmodifiableSet(ALL.keySet());
  }

  public static Optional<Literal> find(String name) {
    return Optional.ofNullable(ALL.get(name)).map(Fixed::value);
  }

  /** Whether the name is one of these. Fails with INVALID_SETTING if it cannot have the value. */
  public static boolean accepts(String name, String value) {
    Fixed fixed = ALL.get(name);
    if (fixed != null && !value.matches("(?is)default|" + fixed.accepted())) {
      throw new SteleException(
          ErrorCode.INVALID_SETTING,
          "%s is always '%s' in Stele, and cannot be '%s'"
              .formatted(name, fixed.value().text(), value));
    }
    return fixed != null;
  }

  /** Reads the value of a switch. */
  public static boolean isOn(String name, String value) {
    Long on = new Domain.Switch().parse(value);
    if (on == null) {
      throw new SteleException(
          ErrorCode.INVALID_SETTING, name + " must be 1 or 0, not '" + value + "'");
    }
    return on == 1;
  }

  private static Fixed text(String value, String accepted) {
    return new Fixed(Literal.of(value), accepted);
  }

  private static Fixed number(long value) {
    return new Fixed(Literal.of(value), Long.toString(value));
  }
}
