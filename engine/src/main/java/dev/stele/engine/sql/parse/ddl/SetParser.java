package dev.stele.engine.sql.parse.ddl;

import dev.stele.engine.settings.MySqlVariables;
import dev.stele.engine.sql.parse.ddl.DdlParser.AssignmentContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads SET. As in MySQL, a scope holds for the assignments after it that name none. */
final class SetParser {
  private static final Set<String> GLOBAL = Set.of("GLOBAL", "ADB_CONFIG");
  private static final Pattern SCOPED = Pattern.compile("(?i)(session|local|global)\\.(.*)");

  private SetParser() {}

  static Statement statement(List<AssignmentContext> assignments) {
    Map<String, String> values = new LinkedHashMap<>();
    boolean global = false;
    for (AssignmentContext assignment : assignments) {
      if (assignment.characters != null) {
        values.put("character_set_client", assignment.characters.getText());
        continue;
      }
      String name = assignment.getStart().getText();
      String scope;
      if (assignment.VARIABLE() == null) {
        name = assignment.setting.getText();
        scope = assignment.scope == null ? null : assignment.scope.getText();
      } else {
        Matcher scoped = SCOPED.matcher(name);
        scope = scoped.matches() ? scoped.group(1) : "SESSION";
        name = scoped.matches() ? scoped.group(2) : name;
      }
      if (scope != null && GLOBAL.contains(scope.toUpperCase(Locale.ROOT)) != global) {
        if (!values.isEmpty()) {
          throw Refusal.invalid(
              assignment.getStart(), "One SET changes the cluster or the session, but not both");
        }
        global = true;
      }
      String sign = assignment.minus == null ? "" : "-";
      values.put(
          name.toLowerCase(Locale.ROOT),
          sign
              + (assignment.call == null
                  ? assignment.getStop().getText()
                  : assignment.call.getText()));
    }
    return global
        ? new Statement.SetConfig(values)
        : new Statement.SetVariables(List.copyOf(values.entrySet()));
  }

  /** SET TRANSACTION, as the variables that it stands for. */
  static Statement traits(List<DdlParser.TraitContext> traits) {
    return new Statement.SetVariables(
        traits.stream()
            .map(
                trait ->
                    trait.access == null
                        ? Map.entry(
                            "transaction_isolation", String.join("-", Terms.names(trait.name())))
                        : Map.entry(
                            MySqlVariables.READ_ONLY,
                            Terms.keyword(trait.access).equals("ONLY") ? "1" : "0"))
            .toList());
  }
}
