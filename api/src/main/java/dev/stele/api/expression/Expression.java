package dev.stele.api.expression;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stele.api.type.DataType;

/** A scalar expression whose types are settled: every conversion in it is an explicit cast. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Variable.class),
  @JsonSubTypes.Type(Literal.class),
  @JsonSubTypes.Type(Call.class),
  @JsonSubTypes.Type(InList.class)
})
public sealed interface Expression permits Variable, Literal, Call, InList {
  DataType type();
}
