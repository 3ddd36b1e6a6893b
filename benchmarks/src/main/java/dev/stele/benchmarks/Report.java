package dev.stele.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** Rows of text in aligned columns: the first to the left, and the others to the right. */
final class Report {
  private final List<List<String>> rows = new ArrayList<>();

  Report(List<String> headings) {
    rows.add(headings);
  }

  void add(List<String> cells) {
    rows.add(cells);
  }

  void print() {
    int[] widths = new int[rows.getFirst().size()];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        line.append(i == 0 ? row.get(i) + padding : "  " + padding + row.get(i));
      }
      System.out.println(line.toString().stripTrailing());
    }
  }
}
