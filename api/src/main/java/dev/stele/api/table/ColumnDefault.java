package dev.stele.api.table;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stele.api.expression.Literal;

/** A column's DEFAULT clause. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(ColumnDefault.Constant.class),
  @JsonSubTypes.Type(ColumnDefault.CurrentTime.class)
})
public sealed interface ColumnDefault {
  /** A value of the column's type. */
  record Constant(Literal value) implements ColumnDefault {}

  /** CURRENT_TIMESTAMP or CURRENT_DATE: the time at which the load began. */
  record CurrentTime() implements ColumnDefault {}
}
