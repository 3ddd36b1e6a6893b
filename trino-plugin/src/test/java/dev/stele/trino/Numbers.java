package dev.stele.trino;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes large tables inside Stele, which is much faster than sending their rows. */
final class Numbers {
  private Numbers() {}

  /** A Stele subquery whose column {@code n} has each number of up to this many digits once. */
  static String of(int digits) {
    String ten =
        IntStream.range(0, 10)
            .mapToObj(digit -> "SELECT " + digit + " AS d")
            .collect(Collectors.joining(" UNION ALL "));
    List<String> terms = new ArrayList<>();
    List<String> tables = new ArrayList<>();
    for (int place = 0; place < digits; place++) {
      terms.add("t%d.d * 1%s".formatted(place, "0".repeat(place)));
      tables.add("(%s) t%d".formatted(ten, place));
    }
    return "(SELECT %s AS n FROM %s) numbers"
        .formatted(String.join(" + ", terms), String.join(", ", tables));
  }
}
