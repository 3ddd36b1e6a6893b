package dev.stele.engine.sql.parse.ddl;

import dev.stele.api.error.ErrorCode;
import java.util.Objects;
import org.antlr.v4.runtime.Token;

/** An error at a token, which {@link StatementParser} reports with its line and column. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final int tokenIndex;

  Refusal(ErrorCode code, Token at, String message) {
    super(message);
    this.code = code;
    this.tokenIndex = at.getTokenIndex();
  }

  static Refusal unsupported(Token at, String what) {
    return new Refusal(ErrorCode.NOT_SUPPORTED, at, what + " is not supported");
  }

  static Refusal unsupported(Token at, String what, String instead) {
    return new Refusal(ErrorCode.NOT_SUPPORTED, at, what + " is not supported; use " + instead);
  }

  static Refusal invalid(Token at, String message) {
    return new Refusal(ErrorCode.INVALID_DEFINITION, at, message);
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }

  ErrorCode code() {
    return code;
  }

  int tokenIndex() {
    return tokenIndex;
  }
}
