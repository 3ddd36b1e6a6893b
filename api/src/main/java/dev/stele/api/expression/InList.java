package dev.stele.api.expression;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.stele.api.type.DataType;
import java.util.List;
import java.util.stream.Collectors;

/** SQL's {@code value IN (constants)}. The constants share the value's representation. */
public record InList(
    Expression value,
    @JsonSerialize(converter = LiteralRuns.Packer.class)
        @JsonDeserialize(converter = LiteralRuns.Unpacker.class)
        List<Literal> constants)
    implements Expression {
  private static final int SHOWN_CONSTANTS = 10;

  public InList {
    constants = List.copyOf(constants);
  }

  @Override
  public DataType type() {
    return DataType.BOOLEAN;
  }

  @Override
  public String toString() {
    String end =
        constants.size() > SHOWN_CONSTANTS ? ", ... " + constants.size() + " values)" : ")";
    return constants.stream()
        .limit(SHOWN_CONSTANTS)
        .map(Literal::toString)
        .collect(Collectors.joining(", ", value + " in (", end));
  }
}
