package dev.stele.engine.settings;

import java.util.HashMap;
import java.util.Map;

/**
 * A value for every setting.
 *
 * @param changed the settings that were set; the others have their defaults
 */
public record Settings(Map<Setting, Boolean> changed) {
  public static final Settings DEFAULT = new Settings(Map.of());

  public Settings {
    changed = Map.copyOf(changed);
  }

  public boolean get(Setting setting) {
    return changed.getOrDefault(setting, setting.defaultValue());
  }

  /** Fails with INVALID_SETTING if the name is unknown or the value does not suit it. */
  public Settings with(String name, String value) {
    Setting setting = Setting.named(name);
    Map<Setting, Boolean> values = new HashMap<>(changed);
    values.put(setting, setting.parse(value));
    return new Settings(values);
  }

  /** The settings that were set, as {@link #with} takes them. */
  public Map<String, String> asText() {
    Map<String, String> text = new HashMap<>();
    changed.forEach((setting, value) -> text.put(setting.toString(), value.toString()));
    return text;
  }

  public QueryOptions queryOptions() {
    return new QueryOptions(
        get(Setting.ENABLE_PRUNING),
        get(Setting.ENABLE_RUNTIME_FILTERS),
        get(Setting.ENABLE_COLOCATION),
        get(Setting.ENABLE_INDEXES),
        get(Setting.ENABLE_DISTRIBUTION),
        get(Setting.FORCE_DISTRIBUTION));
  }
}
