package dev.stele.server.http;

import org.jspecify.annotations.Nullable;

/** The JSON around every reply but a load's, as Doris writes it. */
record Envelope(String msg, int code, @Nullable Object data, int count) {
  static Envelope success(Object data) {
    return new Envelope("success", 0, data, 0);
  }

  static Envelope failure(String message) {
    return new Envelope(message, 1, null, 0);
  }
}
