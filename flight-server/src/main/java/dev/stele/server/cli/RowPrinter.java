package dev.stele.server.cli;

import dev.stele.api.expression.Literal;
import java.io.IOException;
import java.util.List;

/** Writes one result as its rows arrive. */
sealed interface RowPrinter permits TablePrinter, CsvPrinter, JsonPrinter {
  void begin(List<String> columnNames) throws IOException;

  void row(List<Literal> values) throws IOException;

  void end() throws IOException;
}
