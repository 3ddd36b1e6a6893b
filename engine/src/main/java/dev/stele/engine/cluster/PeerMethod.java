package dev.stele.engine.cluster;

import dev.stele.api.Json;

/**
 * A kind of call between nodes. A {@code byte[]} travels as it is, and any other value as JSON.
 *
 * @param <Q> the request
 * @param <R> the reply
 */
public record PeerMethod<Q, R>(String name, Class<Q> request, Class<R> reply) {
  /** A request or a reply that has nothing to say. */
  public record Empty() {}

  public static final Empty EMPTY = new Empty();

  static byte[] encode(Object value) {
    return value instanceof byte[] raw ? raw : Json.write(value);
  }

  static <T> T decode(byte[] bytes, Class<T> type) {
    return type == byte[].class ? type.cast(bytes) : Json.read(bytes, type);
  }
}
