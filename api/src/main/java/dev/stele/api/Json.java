package dev.stele.api;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Converts records to and from UTF-8 JSON. A record's components are its fields. Unknown fields are
 * ignored, so that a newer writer can add some.
 */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private Json() {}

  public static byte[] write(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      if (e instanceof StreamConstraintsException
          || e.getCause() instanceof StreamConstraintsException) {
        throw new SteleException(
            ErrorCode.LIMIT_EXCEEDED, "A plan or an expression is nested too deep to be sent", e);
      }
      throw new UncheckedIOException(e);
    }
  }

  /** Fails with MALFORMED_INPUT unless the bytes are the JSON of a value of this type. */
  public static <T> T read(byte[] json, Class<T> type) {
    String expected = "Expected the JSON of a " + type.getSimpleName();
    try {
      T value = MAPPER.readValue(json, type);
      if (value == null) {
        throw new SteleException(ErrorCode.MALFORMED_INPUT, expected + ", but found null");
      }
      return value;
    } catch (IOException e) {
      String cause = e instanceof JacksonException bad ? bad.getOriginalMessage() : e.toString();
      throw new SteleException(ErrorCode.MALFORMED_INPUT, expected + ": " + cause, e);
    }
  }
}
