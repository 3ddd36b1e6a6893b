package dev.stele.client;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A statement's parameters, from 0, as they are being set. Integers and text are held without a
 * {@link Literal}, so that filling a large batch allocates little. Not thread-safe.
 */
public final class ParameterRow {
  /** Null where no value has been set. */
  private @Nullable DataType[] types = new DataType[0];

  private long[] integers = new long[0];

  /** A String of text, a Literal, or null where {@link #integers} has the value. */
  private @Nullable Object[] others = new Object[0];

  private int size;
  private int unset;

  static ParameterRow of(List<Literal> values) {
    ParameterRow row = new ParameterRow();
    values.forEach(value -> row.set(row.size, value));
    return row;
  }

  /** Takes a value that {@link Literals} has made or checked. */
  public void set(int index, Literal value) {
    if (value.value() instanceof Long integer) {
      put(index, value.type(), integer, null);
    } else {
      put(index, value.type(), 0, value);
    }
  }

  public void setInt(int index, int value) {
    put(index, DataType.INT, value, null);
  }

  public void setLong(int index, long value) {
    put(index, DataType.BIGINT, value, null);
  }

  public void setText(int index, String value) {
    put(index, DataType.STRING, 0, Literals.checkText(value));
  }

  public void clear() {
    Arrays.fill(types, null);
    Arrays.fill(others, null);
    size = 0;
    unset = 0;
  }

  /** The first parameter without a value that comes before one with a value; -1 if none does. */
  public int firstGap() {
    return unset == 0 ? -1 : Arrays.asList(types).indexOf(null);
  }

  /** The values of a row that has no gap. */
  public List<Literal> literals() {
    Literal[] values = new Literal[size];
    Arrays.setAll(values, this::literal);
    return List.of(values);
  }

  int size() {
    return size;
  }

  DataType type(int index) {
    return Objects.requireNonNull(types[index]);
  }

  boolean holdsInteger(int index) {
    return others[index] == null;
  }

  long integer(int index) {
    return integers[index];
  }

  /** Null unless it was set as text. */
  @Nullable String text(int index) {
    return others[index] instanceof String text ? text : null;
  }

  Literal literal(int index) {
    return others[index] instanceof Literal whole
        ? whole
        : new Literal(type(index), holdsInteger(index) ? (Object) integers[index] : others[index]);
  }

  private void put(int index, DataType type, long integer, @Nullable Object other) {
    if (index >= size) {
      growTo(index + 1);
    }
    unset -= types[index] == null ? 1 : 0;
    types[index] = type;
    integers[index] = integer;
    others[index] = other;
  }

  private void growTo(int newSize) {
    if (newSize > types.length) {
      types = Arrays.copyOf(types, 2 * newSize);
      integers = Arrays.copyOf(integers, 2 * newSize);
      others = Arrays.copyOf(others, 2 * newSize);
    }
    unset += newSize - size;
    size = newSize;
  }
}
