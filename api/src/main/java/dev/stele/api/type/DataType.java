package dev.stele.api.type;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type. Every scalar type that is neither text nor floating point is held as an integer:
 * BOOLEAN as 0 or 1, DECIMAL unscaled, DATE as days and DATETIME as microseconds since 1970-01-01,
 * and TIMESTAMPTZ as microseconds since that day began in UTC. ARRAY, MAP and STRUCT are held as
 * the byte strings that {@link NestedWriter} specifies.
 *
 * @param precision the digits of a DECIMAL, the fraction digits of a DATETIME or TIMESTAMPTZ, or
 *     the most UTF-8 bytes in a CHAR or VARCHAR; otherwise 0
 * @param scale the fraction digits of a DECIMAL; otherwise 0
 * @param members the element of an ARRAY, the key and the value of a MAP, or the fields of a
 *     STRUCT; otherwise empty
 * @param detail the time zone in which a TIMESTAMPTZ is shown and converted, what another system
 *     calls an UNSUPPORTED type, or the {@linkplain #isFormatted format} of a STRING; otherwise
 *     empty
 */
public record DataType(
    TypeKind kind,
    int precision,
    int scale,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Member> members,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) String detail) {
  public static final int MAX_DECIMAL_PRECISION = 38;
  public static final int MAX_DATETIME_PRECISION = 6;
  public static final int MAX_CHAR_BYTES = 255;
  public static final int MAX_VARCHAR_BYTES = 65_533;

  /** How deep SQL may nest a type. */
  public static final int MAX_DEPTH = 32;

  public static final DataType BOOLEAN = new DataType(TypeKind.BOOLEAN, 0, 0);
  public static final DataType TINYINT = new DataType(TypeKind.TINYINT, 0, 0);
  public static final DataType SMALLINT = new DataType(TypeKind.SMALLINT, 0, 0);
  public static final DataType INT = new DataType(TypeKind.INT, 0, 0);
  public static final DataType BIGINT = new DataType(TypeKind.BIGINT, 0, 0);
  public static final DataType LARGEINT = new DataType(TypeKind.LARGEINT, 0, 0);
  public static final DataType FLOAT = new DataType(TypeKind.FLOAT, 0, 0);
  public static final DataType DOUBLE = new DataType(TypeKind.DOUBLE, 0, 0);
  public static final DataType DATE = new DataType(TypeKind.DATE, 0, 0);
  public static final DataType STRING = new DataType(TypeKind.STRING, 0, 0);

  public static final DataType JSON = new DataType(TypeKind.STRING, 0, 0, List.of(), "JSON");
  public static final DataType BITMAP = new DataType(TypeKind.STRING, 0, 0, List.of(), "BITMAP");
  public static final DataType HLL = new DataType(TypeKind.STRING, 0, 0, List.of(), "HLL");

  /** A named part of a nested type. */
  public record Member(String name, DataType type) {}

  public DataType {
    switch (kind) {
      case DECIMAL -> checkRange("DECIMAL precision", precision, 1, MAX_DECIMAL_PRECISION);
      case DATETIME -> checkRange("DATETIME precision", precision, 0, MAX_DATETIME_PRECISION);
      case TIMESTAMPTZ -> {
        checkRange("TIMESTAMPTZ precision", precision, 0, MAX_DATETIME_PRECISION);
        checkZone(detail);
      }
      case CHAR -> checkRange("CHAR length", precision, 1, MAX_CHAR_BYTES);
      case VARCHAR -> checkRange("VARCHAR length", precision, 1, MAX_VARCHAR_BYTES);
      default -> checkRange("The precision of such a type", precision, 0, 0);
    }
    if (kind == TypeKind.DECIMAL) {
      checkRange("DECIMAL scale", scale, 0, precision);
    } else {
      checkRange("The scale of such a type", scale, 0, 0);
    }
    members =
        members.isEmpty()
            ? List.of()
            : members.stream().map(m -> new Member(m.name(), m.type().unformatted())).toList();
    switch (kind) {
      case ARRAY -> checkRange("The types in an ARRAY", members.size(), 1, 1);
      case MAP -> checkRange("The types in a MAP", members.size(), 2, 2);
      case STRUCT -> checkRange("The fields of a STRUCT", members.size(), 1, Short.MAX_VALUE);
      default -> checkRange("The types in a scalar type", members.size(), 0, 0);
    }
  }

  /** A type that has neither members nor a detail. */
  public DataType(TypeKind kind, int precision, int scale) {
    this(kind, precision, scale, List.of(), "");
  }

  @JsonCreator
  static DataType fromJson(
      @JsonProperty("kind") TypeKind kind,
      @JsonProperty("precision") int precision,
      @JsonProperty("scale") int scale,
      @JsonProperty("members") @Nullable List<Member> members,
      @JsonProperty("detail") @Nullable String detail) {
    return new DataType(
        kind,
        precision,
        scale,
        members == null ? List.of() : members,
        detail == null ? "" : detail);
  }

  public static DataType decimal(int precision, int scale) {
    return new DataType(TypeKind.DECIMAL, precision, scale);
  }

  public static DataType datetime(int precision) {
    return new DataType(TypeKind.DATETIME, precision, 0);
  }

  /** An instant, shown in UTC until a query takes it {@link #inZone into its session's zone}. */
  public static DataType timestamptz(int precision) {
    return new DataType(TypeKind.TIMESTAMPTZ, precision, 0, List.of(), "UTC");
  }

  public static DataType character(int bytes) {
    return new DataType(TypeKind.CHAR, bytes, 0);
  }

  public static DataType varchar(int bytes) {
    return new DataType(TypeKind.VARCHAR, bytes, 0);
  }

  public static DataType array(DataType element) {
    return nested(TypeKind.ARRAY, List.of(new Member("item", element)));
  }

  public static DataType map(DataType key, DataType value) {
    return nested(TypeKind.MAP, List.of(new Member("key", key), new Member("value", value)));
  }

  public static DataType struct(List<Member> fields) {
    return nested(TypeKind.STRUCT, fields);
  }

  /** The type of another system's column that can be listed but not read. */
  public static DataType unsupported(String name) {
    return new DataType(TypeKind.UNSUPPORTED, 0, 0, List.of(), name);
  }

  /** The type of a member: 0 is an ARRAY's element or a MAP's key, and 1 a MAP's value. */
  public DataType member(int index) {
    return members.get(index).type();
  }

  /** The type of what stands at a position of a nested value: a MAP's keys and values alternate. */
  public DataType memberAt(int position) {
    return member(position % members.size());
  }

  /**
   * Whether this is JSON, BITMAP or HLL: a STRING whose every value has been checked to be in that
   * format. Clients, and the members of nested values, have plain STRINGs in their place.
   */
  @JsonIgnore
  public boolean isFormatted() {
    return kind == TypeKind.STRING && !detail.isEmpty();
  }

  public DataType unformatted() {
    return isFormatted() ? STRING : this;
  }

  /** The zone of a TIMESTAMPTZ. */
  public ZoneId zone() {
    return ZoneId.of(detail);
  }

  /** This type with every TIMESTAMPTZ in it shown in a zone. Its values are held the same. */
  public DataType inZone(ZoneId zone) {
    return kind == TypeKind.TIMESTAMPTZ
        ? new DataType(kind, precision, scale, members, zone.getId())
        : withMembers(type -> type.inZone(zone));
  }

  /** This type with the type of each member replaced. */
  public DataType withMembers(UnaryOperator<DataType> change) {
    return members.isEmpty()
        ? this
        : withMemberTypes(members.stream().map(Member::type).map(change).toList());
  }

  /** This nested type with other types for its members, which keep their names. */
  public DataType withMemberTypes(List<DataType> types) {
    return nested(
        kind,
        IntStream.range(0, members.size())
            .mapToObj(i -> new Member(members.get(i).name(), types.get(i)))
            .toList());
  }

  /** The position of the STRUCT's field of that name, or else of it in any letter case; or -1. */
  public int indexOfField(String name) {
    List<String> names = members.stream().map(Member::name).toList();
    return names.contains(name)
        ? names.indexOf(name)
        : names.indexOf(names.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name));
  }

  /** Fails if a column of this type cannot be read. */
  public void requireSupported(String column) {
    if (contains(TypeKind.UNSUPPORTED)) {
      throw unreadable(column);
    }
  }

  /** The error for a column of this type, which is or contains an UNSUPPORTED one. */
  public SteleException unreadable(String column) {
    return new SteleException(
        ErrorCode.NOT_SUPPORTED,
        "Column '%s' has the type %s, which Stele cannot read; leave it out of the query"
            .formatted(column, this));
  }

  /** How many nested types lie one within another here; 0 for a scalar. */
  public int depth() {
    return members.stream().mapToInt(member -> 1 + member.type().depth()).max().orElse(0);
  }

  /** Whether this type, or one at any depth inside it, is of a kind. */
  public boolean contains(TypeKind wanted) {
    return kind == wanted
        || (kind.isNested() && members.stream().anyMatch(each -> each.type().contains(wanted)));
  }

  /**
   * Whether values of the two types compare, and hash, as they are held, with no conversion: INT
   * with BIGINT or DECIMAL(9,0), CHAR with STRING, but not DATE with DATETIME.
   */
  public boolean sharesRepresentationWith(DataType other) {
    if (kind.isText()) {
      return other.kind.isText();
    }
    if (kind.isFloatingPoint()) {
      return other.kind.isFloatingPoint();
    }
    if (kind.isNumeric()) {
      return other.kind.isNumeric() && !other.kind.isFloatingPoint() && scale == other.scale;
    }
    if (kind.isNested()) {
      return hasShapeOf(other)
          && IntStream.range(0, members.size())
              .allMatch(i -> member(i).sharesRepresentationWith(other.member(i)));
    }
    return kind == other.kind;
  }

  /** Whether the types are of one kind and have equally many members. */
  public boolean hasShapeOf(DataType other) {
    return kind == other.kind && members.size() == other.members.size();
  }

  /** The digits of a number, or the most characters in any other value, as JDBC and ODBC count. */
  public int displaySize() {
    return switch (kind) {
      case BOOLEAN -> 1;
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INT, DATE -> 10;
      case BIGINT -> 19;
      case LARGEINT -> 39;
      case FLOAT -> 9;
      case DOUBLE -> 17;
      case DATETIME -> precision == 0 ? 19 : 20 + precision;
      case DECIMAL, CHAR, VARCHAR -> precision;
      case TIMESTAMPTZ -> datetime(precision).displaySize() + "+00:00".length();
      case STRING, ARRAY, MAP, STRUCT -> Integer.MAX_VALUE;
      case UNSUPPORTED -> 0;
    };
  }

  /** The type as it is written in SQL. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case DATETIME, TIMESTAMPTZ -> precision == 0 ? kind.name() : kind + "(" + precision + ")";
      case CHAR, VARCHAR -> kind + "(" + precision + ")";
      case ARRAY -> "ARRAY<" + member(0) + ">";
      case MAP -> "MAP<" + member(0) + "," + member(1) + ">";
      case STRUCT ->
          members.stream()
              .map(field -> quoted(field.name()) + ":" + field.type())
              .collect(Collectors.joining(",", "STRUCT<", ">"));
      case UNSUPPORTED -> "UNSUPPORTED(" + detail + ")";
      default -> isFormatted() ? detail : kind.name();
    };
  }

  private static DataType nested(TypeKind kind, List<Member> members) {
    return new DataType(kind, 0, 0, members, "");
  }

  private static String quoted(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : "`" + name.replace("`", "``") + "`";
  }

  private static void checkZone(String zone) {
    try {
      ZoneId unused = ZoneId.of(zone);
    } catch (DateTimeException e) {
      throw new SteleException(
          ErrorCode.INVALID_DEFINITION, "A TIMESTAMPTZ needs a time zone, not '" + zone + "'", e);
    }
  }

  private static void checkRange(String what, int value, int least, int most) {
    if (value < least || value > most) {
      throw new SteleException(
          ErrorCode.INVALID_DEFINITION,
          what + " must be between " + least + " and " + most + ", but is " + value);
    }
  }
}
