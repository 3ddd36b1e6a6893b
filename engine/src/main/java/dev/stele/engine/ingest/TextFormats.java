package dev.stele.engine.ingest;

import dev.stele.engine.function.json.JsonPath;
import dev.stele.engine.load.format.CsvFormat;
import dev.stele.engine.load.format.Delimiter;
import dev.stele.engine.load.format.JsonFormat;
import java.util.List;

/** Reads the options of CSV and of JSON. */
public final class TextFormats {
  private TextFormats() {}

  public static CsvFormat csv(Options options) {
    return new CsvFormat(
        options.delimiter("column_separator").orElse(Delimiter.TAB),
        options.delimiter("line_delimiter").orElse(Delimiter.NEWLINE),
        options.delimiter("enclose").orElse(null),
        options.delimiter("escape").orElse(null),
        options.flag("trim_double_quotes", false));
  }

  public static JsonFormat json(Options options) {
    if (!options.delimiter("line_delimiter").orElse(Delimiter.NEWLINE).equals(Delimiter.NEWLINE)) {
      options.refuse("line_delimiter", "\\r\\n", "JSON's lines end with \\n or \\r\\n.");
    }
    return new JsonFormat(
        options.given("jsonpaths").map(JsonFormat::paths).orElse(List.of()),
        options.given("json_root").map(JsonPath::new).orElse(null),
        options.flag("strip_outer_array", false),
        options.flag("read_json_by_line", false));
  }

  /** For any other format. */
  public static void refuseJson(Options options) {
    String advice = "It needs format: json.";
    options.refuse("jsonpaths", "", advice);
    options.refuse("json_root", "", advice);
    options.refuse("strip_outer_array", "false", advice);
    options.refuse("read_json_by_line", "false", advice);
  }
}
