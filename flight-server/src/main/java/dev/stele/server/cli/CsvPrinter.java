package dev.stele.server.cli;

import dev.stele.api.expression.Literal;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** RFC 4180 with a header row, and {@code \N} for NULL, so that {@code load} reads it back. */
final class CsvPrinter implements RowPrinter {
  private static final String NULL = "\\N";

  private final Writer out;

  CsvPrinter(Writer out) {
    this.out = out;
  }

  @Override
  public void begin(List<String> columnNames) throws IOException {
    row(columnNames.stream().map(Literal::of).toList());
  }

  @Override
  public void row(List<Literal> values) throws IOException {
    for (int i = 0; i < values.size(); i++) {
      Literal value = values.get(i);
      out.write(value.isNull() ? NULL : field(value.text()));
      out.write(i + 1 < values.size() ? ',' : '\n');
    }
  }

  @Override
  public void end() {}

  private static String field(String text) {
    boolean quoted = text.isEmpty() || text.equals(NULL);
    for (int i = 0; i < text.length() && !quoted; i++) {
      quoted = ",\"\r\n".indexOf(text.charAt(i)) >= 0;
    }
    return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
