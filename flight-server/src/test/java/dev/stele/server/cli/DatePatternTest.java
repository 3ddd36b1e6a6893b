package dev.stele.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatePatternTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          d/M/yyyy           | 3/2/2027           | 2027-02-03
          M/d/yy             | 12/31/70           | 1970-12-31
          M/d/yy             | 12/31/69           | 2069-12-31
          dd-MMM-yyyy        | 03-FEB-2027        | 2027-02-03
          M/d/yyyy h:mm a    | 2/3/2027 6:05 pm   | 2027-02-03 18:05:00
          yyyyMMdd           | 20270203           | 2027-02-03
          d/M/yyyy           | 30/2/2027          |
          d/M/yyyy           | 3/2/2027 18:05     |
          d/M/yyyy           | 3/2/27             |
          d/M/yyyy           | 2027-02-03         |
          """)
  void readsWholeValuesOnly(String pattern, String value, String iso) {
    assertThat(new DatePattern(pattern).toIso(value)).isEqualTo(iso);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dd/mm/yyyy",
        "DD/MM/YYYY",
        "%d/%m/%Y",
        "d/M/yyyy hh:mm",
        "d/M/yyyy HH:mmXXX",
        "d/M"
      })
  void refusesAPatternThatWouldMisread(String pattern) {
    assertThatThrownBy(() -> new DatePattern(pattern)).hasMessageContaining("cannot be used");
  }
}
