package dev.stele.engine.expression;

import dev.stele.api.expression.Literal;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Constants;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** A literal. It is spread over a batch's worth of rows only once something asks for that. */
final class ConstantValue implements Evaluator {
  private final Literal literal;
  private @Nullable Vector single;
  private @Nullable Vector spread;

  ConstantValue(Literal literal) {
    this.literal = literal;
  }

  /** The value as a vector of one row. */
  Vector single() {
    if (single == null) {
      VectorBuilder builder = VectorBuilder.of(literal.type());
      builder.append(literal);
      single = builder.build();
    }
    return single;
  }

  @Override
  public Vector evaluate(Batch batch) {
    if (batch.size() == 1) {
      return single();
    }
    if (spread == null) {
      spread = Constants.repeat(literal, Batch.MAX_ROWS);
    }
    return spread.with(batch.size(), spread.nulls());
  }
}
