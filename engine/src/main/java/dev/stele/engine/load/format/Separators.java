package dev.stele.engine.load.format;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Tells a CSV file's separator from its first records, and refuses to guess between two. */
public final class Separators {

  private Separators() {}

  /** The option is the one with which the user can choose. */
  public static CsvFormat find(
      byte[] sample, long skipLines, Function<Delimiter, CsvFormat> separatedBy, String option)
      throws IOException {
    String text = new String(sample, StandardCharsets.ISO_8859_1);
    List<CsvSample> splitting = new ArrayList<>();
    for (Delimiter separator : CsvSample.USUAL_SEPARATORS) {
      CsvSample reading = CsvSample.read(sample, separatedBy.apply(separator), skipLines);
      // A quote right after a separator shows that the space is no part of it.
      if (reading.hasSpaceAfterSeparators() && !text.contains((char) separator.first() + "\"")) {
        reading =
            CsvSample.read(sample, separatedBy.apply(Delimiter.parse(separator + " ")), skipLines);
      }
      if (reading.records().stream().anyMatch(fields -> fields.size() > 1)) {
        splitting.add(reading);
      }
    }
    List<CsvSample> even = splitting.stream().filter(Separators::isEven).toList();
    if (even.size() > 1) {
      throw new SteleException(
          ErrorCode.MALFORMED_INPUT,
          "its fields may be separated by '%s' or by '%s'. Choose with %s"
              .formatted(
                  even.get(0).format().separator(), even.get(1).format().separator(), option));
    }
    // If none fits, the parser will name the first line that does not, under the likeliest one.
    return (even.isEmpty() ? splitting : even)
        .stream()
            .max(Comparator.comparingInt(r -> r.records().stream().mapToInt(List::size).sum()))
            .map(CsvSample::format)
            .orElseGet(() -> separatedBy.apply(Delimiter.COMMA));
  }

  private static boolean isEven(CsvSample reading) {
    return reading.records().stream().allMatch(fields -> fields.size() == reading.first().size());
  }
}
