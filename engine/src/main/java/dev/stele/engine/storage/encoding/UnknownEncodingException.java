package dev.stele.engine.storage.encoding;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;

/** A page uses an encoding that this release does not have. The caller adds where the page is. */
public final class UnknownEncodingException extends SteleException {
  private static final long serialVersionUID = 1L;

  UnknownEncodingException(String what, int lastKnown, int found) {
    super(
        ErrorCode.UNSUPPORTED_FORMAT,
        "expected " + what + " 0 to " + lastKnown + ", but found " + found);
  }
}
