package dev.stele.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  @Test
  void literalsKeepTheirExactValues() {
    Expression call =
        Call.predicate(
            "f",
            Literal.nullOf(DataType.DATE),
            Literal.of(Long.MIN_VALUE),
            Literal.of("NaN \"é\" \0 😀"),
            new Literal(DataType.LARGEINT, BigInteger.TWO.pow(127).negate()),
            new Literal(DataType.DOUBLE, -0.0),
            new Literal(DataType.DOUBLE, Double.NaN),
            new Literal(DataType.DOUBLE, Double.NEGATIVE_INFINITY),
            new Literal(DataType.FLOAT, 0.1f));
    assertThat(Json.read(Json.write(call), Expression.class)).isEqualTo(call);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{", "[]", "{\"@type\":\"java.io.File\"}"})
  void refusesWhatIsNotTheRecord(String json) {
    assertThatThrownBy(() -> Json.read(json.getBytes(UTF_8), Expression.class))
        .isInstanceOf(SteleException.class)
        .hasMessageContaining("Expected the JSON of a");
  }
}
