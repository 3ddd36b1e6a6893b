package dev.stele.server.flight;

import com.google.protobuf.ByteString;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.engine.session.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A Flight client's session, and the prepared statements that last as long. Thread-safe. */
final class Login {
  private static final int MAX_PREPARED = 4096;

  private final Session session;
  private final Map<ByteString, Prepared> statements = new HashMap<>();
  private long lastHandle;

  /** A statement, and the values last bound to it. */
  record Prepared(String sql, List<Literal> parameters) {}

  Login(Session session) {
    this.session = session;
  }

  Session session() {
    return session;
  }

  synchronized ByteString prepare(String sql) {
    if (statements.size() >= MAX_PREPARED) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "A session may have " + MAX_PREPARED + " prepared statements. Close some first.");
    }
    ByteString handle = ByteString.copyFromUtf8(Long.toString(++lastHandle));
    statements.put(handle, new Prepared(sql, List.of()));
    return handle;
  }

  synchronized Prepared prepared(ByteString handle) {
    Prepared statement = statements.get(handle);
    if (statement == null) {
      throw new SteleException(
          ErrorCode.INVALID_TICKET, "The prepared statement was closed, or is another session's");
    }
    return statement;
  }

  synchronized void bind(ByteString handle, List<Literal> parameters) {
    statements.put(handle, new Prepared(prepared(handle).sql(), parameters));
  }

  synchronized void closePrepared(ByteString handle) {
    statements.remove(handle);
  }
}
