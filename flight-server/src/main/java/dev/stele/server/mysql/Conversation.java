package dev.stele.server.mysql;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.engine.session.Session;
import dev.stele.engine.settings.MySqlVariables;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.sql.analyze.StatementShape;
import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.Script;
import dev.stele.engine.statement.Cancellation;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.BatchStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the commands of a client that has logged in. */
final class Conversation {
  static final int AUTO_COMMIT = 1 << 1;

  private static final Logger LOG = LoggerFactory.getLogger(Conversation.class);

  private static final int IN_TRANSACTION = 1;
  private static final int MORE_RESULTS = 1 << 3;

  private static final int QUIT = 0x01;
  private static final int INIT_DB = 0x02;
  private static final int QUERY = 0x03;
  private static final int PING = 0x0E;
  private static final int PREPARE = 0x16;
  private static final int EXECUTE = 0x17;
  private static final int SEND_LONG_DATA = 0x18;
  private static final int CLOSE_STATEMENT = 0x19;
  private static final int RESET_STATEMENT = 0x1A;
  private static final int SET_OPTION = 0x1B;
  private static final int RESET_CONNECTION = 0x1F;

  private static final int MOST_PREPARED = 4096;
  private static final int MOST_QUICK_BYTES = 4096;
  private static final long LONGEST_QUICK_NANOS = 1_000_000;

  private final Link link;
  private final Answer answer;
  private final Session session;
  private final Map<Long, Prepared> prepared = new HashMap<>();
  private boolean multiStatements;
  private long lastStatementId;

  Conversation(Link link, Handshake.Login login) {
    this.link = link;
    this.answer = link.answer();
    this.session = login.session();
    this.multiStatements = (login.capabilities() & Capabilities.MULTI_STATEMENTS) != 0;
  }

  /** Returns when the client quits, and fails if the connection does. Either rolls back. */
  void run() {
    link.admit(this::lookUp);
    try {
      for (boolean more = true; more; ) {
        try (Packet command = link.receive(MySqlVariables.IDLE_TIME)) {
          more = answer(command);
        }
      }
    } finally {
      session.reset();
    }
  }

  /** Enters a database, which may be named with its catalog. */
  static void use(Session session, String name) {
    String quoted =
        Arrays.stream(name.split("\\.", 2)).map(Lexer::quoteName).collect(Collectors.joining("."));
    session.execute("USE " + quoted).close();
  }

  static int statusOf(Session session) {
    return (session.autoCommits() ? AUTO_COMMIT : 0)
        | (session.isInTransaction() ? IN_TRANSACTION : 0);
  }

  private boolean answer(Packet command) {
    try {
      int code = command.u8();
      if (code == QUIT) {
        return false;
      }
      dispatch(code, command);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      SteleException failure = SteleException.from(e);
      if (failure.code() == ErrorCode.INTERNAL_ERROR) {
        LOG.error("A MySQL client's command failed", e);
      }
      answer.error(failure);
    }
    return true;
  }

  private void dispatch(int code, Packet command) {
    switch (code) {
      case QUERY -> query(Packet.text(command.rest()));
      case PREPARE -> prepare(Packet.text(command.rest()));
      case EXECUTE -> {
        Prepared statement = find(command);
        try {
          run(statement.sql(), statement.parameters(command), RowFormat.BINARY, 0);
        } finally {
          statement.reset();
        }
      }
      // These two get no answer, even if they name no statement.
      case SEND_LONG_DATA ->
          Optional.ofNullable(prepared.get(command.integer(4))).ifPresent(it -> it.append(command));
      case CLOSE_STATEMENT -> prepared.remove(command.integer(4));
      case SET_OPTION -> {
        multiStatements = command.integer(2) == 0;
        answer.endOfList(statusOf(session));
      }
      default -> {
        change(code, command);
        answer.ok(0, statusOf(session), 0);
      }
    }
  }

  private void change(int code, Packet command) {
    switch (code) {
      case PING -> {}
      case INIT_DB -> use(session, Packet.text(command.rest()));
      case RESET_STATEMENT -> find(command).reset();
      case RESET_CONNECTION -> {
        prepared.clear();
        session.reset();
      }
      default ->
          throw new SteleException(
              ErrorCode.NOT_SUPPORTED, "MySQL's command 0x%02X is not supported".formatted(code));
    }
  }

  private void query(String sql) {
    List<Script.Statement> statements = multiStatements ? Script.split(sql) : List.of();
    if (statements.size() <= 1) {
      run(sql, List.of(), RowFormat.TEXT, 0);
      return;
    }
    for (Iterator<Script.Statement> each = statements.iterator(); each.hasNext(); ) {
      run(each.next().sql(), List.of(), RowFormat.TEXT, each.hasNext() ? MORE_RESULTS : 0);
    }
  }

  private void run(String sql, List<Literal> parameters, RowFormat format, int more) {
    Cancellation cancellation = new Cancellation();
    link.whenGone(cancellation::cancel);
    try (Result result = session.execute(sql, parameters, cancellation)) {
      int status = statusOf(session) | more;
      switch (result) {
        case Result.Count count -> answer.ok(count.rows(), status, count.warnings().size());
        case Result.Rows rows -> {
          try (BatchStream batches = rows.open()) {
            cancellation.watch(batches);
            batches.onFailure(link::stop);
            format.write(rows.columns(), batches, status, answer, link::send);
          }
        }
      }
    }
  }

  /** Answers a key lookup on the network thread. Anything else, an error included, is left. */
  private boolean lookUp(Packet command) {
    long start = System.nanoTime();
    BooleanSupplier isQuick = () -> System.nanoTime() - start < LONGEST_QUICK_NANOS;
    Result.LookedUp found = null;
    RowFormat format = RowFormat.TEXT;
    try {
      int code = command.remaining() <= MOST_QUICK_BYTES ? command.u8() : PING;
      if (code == QUERY) {
        found = session.lookUp(Packet.text(command.rest()), List.of(), isQuick);
      } else if (code == EXECUTE) {
        Prepared statement = find(command);
        format = RowFormat.BINARY;
        found =
            statement.hasLongData()
                ? null
                : session.lookUp(statement.sql(), statement.parameters(command), isQuick);
      }
    } catch (SteleException _) {
      return false;
    }
    if (found != null) {
      try (BatchStream batches = found.open()) {
        format.write(found.columns(), batches, statusOf(session), answer, () -> {});
      }
    }
    return found != null;
  }

  private void prepare(String sql) {
    StatementShape shape = session.describe(sql);
    if (prepared.size() == MOST_PREPARED
        || Math.max(shape.parameters().size(), shape.columns().size()) > 0xFFFF) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "A connection may have %d prepared statements, each with 65,535 parameters and columns"
              .formatted(MOST_PREPARED));
    }
    lastStatementId = (lastStatementId + 1) & Integer.MAX_VALUE;
    prepared.put(lastStatementId, new Prepared(sql, shape.parameters().size()));
    answer.begin().integer(0, 1).integer(lastStatementId, 4);
    answer
        .integer(shape.columns().size(), 2)
        .integer(shape.parameters().size(), 2)
        .integer(0, 3)
        .end();
    List<ResultColumn> marks =
        shape.parameters().stream().map(type -> new ResultColumn("?", type, true)).toList();
    for (List<ResultColumn> list : List.of(marks, shape.columns())) {
      if (!list.isEmpty()) {
        Columns.describe(list, statusOf(session), answer);
      }
    }
  }

  private Prepared find(Packet command) {
    Prepared statement = prepared.get(command.integer(4));
    if (statement == null) {
      throw new SteleException(ErrorCode.INVALID_TICKET, "The prepared statement was closed");
    }
    return statement;
  }
}
