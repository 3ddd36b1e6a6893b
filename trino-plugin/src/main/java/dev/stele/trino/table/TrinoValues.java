package dev.stele.trino.table;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.trino.spi.type.Int128;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns single values as Trino holds them into literals. */
public final class TrinoValues {
  private TrinoValues() {}

  /**
   * The literal for a value of the type that {@link TrinoTypes#of} gives. Empty for text that is
   * not UTF-8, which no literal can hold.
   */
  public static Optional<Literal> literal(DataType type, @Nullable Object value) {
    if (value instanceof Slice text && !SliceUtf8.fixInvalidUtf8(text).equals(text)) {
      return Optional.empty();
    }
    Object held =
        switch (value) {
          case null -> null;
          case Boolean flag -> flag ? 1L : 0L;
          case Slice text -> text.toStringUtf8();
          case Int128 wide -> wide.toBigInteger();
          case Long bits when type.kind() == TypeKind.FLOAT ->
              (double) Float.intBitsToFloat(bits.intValue());
          default -> value;
        };
    return Optional.of(new Literal(type, held));
  }
}
