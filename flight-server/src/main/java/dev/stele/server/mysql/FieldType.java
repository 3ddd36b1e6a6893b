package dev.stele.server.mysql;

import dev.stele.api.type.DataType;
import java.util.Arrays;

/** The protocol's types that have a binary form of their own. Any other travels as text. */
enum FieldType {
  TINY(1, 1),
  SHORT(2, 2),
  LONG(3, 4),
  FLOAT(4, 4),
  DOUBLE(5, 8),
  NULL(6, 0),
  TIMESTAMP(7, 0),
  LONGLONG(8, 8),
  INT24(9, 4),
  DATE(10, 0),
  TIME(11, 0),
  DATETIME(12, 0),
  YEAR(13, 2),
  DECIMAL(246, 0),
  TEXT(253, 0);

  final int code;

  /** The bytes of a number. */
  final int width;

  FieldType(int code, int width) {
    this.code = code;
    this.width = width;
  }

  static FieldType of(int code) {
    return Arrays.stream(values()).filter(type -> type.code == code).findAny().orElse(TEXT);
  }

  static FieldType of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, TINYINT -> TINY;
      case SMALLINT -> SHORT;
      case INT -> LONG;
      case BIGINT -> LONGLONG;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case LARGEINT, DECIMAL -> DECIMAL;
      case DATE -> DATE;
      case DATETIME -> DATETIME;
      default -> TEXT;
    };
  }
}
