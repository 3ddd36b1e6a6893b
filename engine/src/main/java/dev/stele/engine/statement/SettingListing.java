package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.text;
import static dev.stele.engine.statement.Listing.texts;

import dev.stele.api.expression.Literal;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.settings.Settings;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lists settings in order of name.
 *
 * @param defaults what DEFAULT would give each
 */
record SettingListing(Settings settings, Settings defaults, ZoneId serverZone) {
  /** In the form of SHOW VARIABLES, with more that are no settings, by name. */
  Listing variables(Predicate<String> wanted, Map<String, String> more) {
    return Listing.of(
        List.of(text("Variable_name"), text("Value"), text("Default_Value"), text("Description")),
        Stream.concat(
                rows(wanted),
                more.entrySet().stream()
                    .filter(each -> wanted.test(each.getKey()))
                    .map(
                        each ->
                            texts(
                                each.getKey(),
                                each.getValue(),
                                each.getValue(),
                                "For MySQL's clients")))
            .sorted(Comparator.comparing(row -> row.getFirst().asString())));
  }

  /** In the form of SHOW ADB_CONFIG and SHOW FRONTEND CONFIG. */
  Listing config(Predicate<String> wanted) {
    return Listing.of(
        List.of(text("Key"), text("Value"), text("Default"), text("Comment")), rows(wanted));
  }

  private Stream<List<Literal>> rows(Predicate<String> wanted) {
    List<Literal> zone =
        texts(
            Settings.TIME_ZONE,
            settings.zoneOr(serverZone).getId(),
            defaults.zoneOr(serverZone).getId(),
            "The zone of now() and of TIMESTAMPTZ values");
    return Stream.concat(Stream.of(Setting.values()).map(this::row), Stream.of(zone))
        .filter(row -> wanted.test(row.getFirst().asString()))
        .sorted(Comparator.comparing(row -> row.getFirst().asString()));
  }

  private List<Literal> row(Setting setting) {
    return texts(
        setting.toString(),
        settings.literal(setting).text(),
        defaults.literal(setting).text(),
        setting.description());
  }
}
