package dev.stele.engine.plan.physical;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints a plan as an indented tree. A join's probe side comes first and its build side second. */
public final class Explain {
  /** What happened when a plan ran. */
  public interface Measurements {
    String summary(PhysicalPlan node);

    /** Stands in for the node's own details. */
    List<String> details(PhysicalPlan node);
  }

  private Explain() {}

  public static List<String> of(PhysicalPlan plan) {
    List<String> lines = new ArrayList<>();
    print(plan, "", PhysicalPlan::describe, PhysicalPlan::details, lines);
    return lines;
  }

  public static List<String> of(PhysicalPlan plan, Measurements measured, long elapsedNanos) {
    List<String> lines = new ArrayList<>();
    print(
        plan,
        "",
        node -> (node.describe() + " " + measured.summary(node)).stripTrailing(),
        measured::details,
        lines);
    lines.add(String.format(Locale.ROOT, "Elapsed: %.2fms", elapsedNanos / 1e6));
    return lines;
  }

  static String list(List<?> items) {
    return items.stream().map(Object::toString).collect(Collectors.joining(", "));
  }

  private static void print(
      PhysicalPlan node,
      String indent,
      Function<PhysicalPlan, String> title,
      Function<PhysicalPlan, List<String>> details,
      List<String> lines) {
    lines.add(indent + title.apply(node));
    details.apply(node).forEach(detail -> lines.add(indent + "  - " + detail));
    node.inputs().forEach(input -> print(input, indent + "  ", title, details, lines));
  }
}
