package dev.stele.jdbc.defaults;

import java.sql.SQLException;
import java.sql.Wrapper;

/** An object that wraps nothing but itself. */
public interface SelfWrapper extends Wrapper {
  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException(getClass().getSimpleName() + " is not a " + type.getName(), "HY000");
    }
    return type.cast(this);
  }

  @Override
  default boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
