package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.client.arrow.Column;
import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.FlightProtocol;
import dev.stele.client.wire.Protobuf;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.Request;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A session with a Stele server. It is thread-safe, and may have many results and loads open at
 * once. Every failure is a {@link SteleException}; a write whose answer is lost fails with
 * OUTCOME_UNKNOWN.
 */
public final class SteleClient implements AutoCloseable {
  public static final Duration DEFAULT_LOGIN_TIMEOUT = Duration.ofSeconds(30);

  private static final String BEFORE_KEYWORD = "(?is)(?:[\\s(]++|(?:--|#)[^\\n]*+|/\\*.*?\\*/)*+";

  /** Statements that surely write nothing; any other counts as a write when its answer is lost. */
  private static final Pattern READ_ONLY =
      Pattern.compile(
          BEFORE_KEYWORD + "(?:select|with|values|show|explain|describe|desc|help|use)\\b");

  private static final Pattern EDIT = Pattern.compile(BEFORE_KEYWORD + "(?:update|delete)\\b");

  private final ServerConnection connection;

  private SteleClient(ServerConnection connection) {
    this.connection = connection;
  }

  public static SteleClient connect(String url, String user, String password) {
    return connect(url, user, password, DEFAULT_LOGIN_TIMEOUT);
  }

  /**
   * Logs in at the first of the URL's servers that answers.
   *
   * @param url {@code [jdbc:stele://]HOST[:PORT][,HOST[:PORT]...][/DATABASE]}
   * @param timeout how long to wait for each server
   */
  public static SteleClient connect(String url, String user, String password, Duration timeout) {
    SteleUrl target = SteleUrl.parse(url);
    SteleClient client = new SteleClient(logIn(target.servers(), user, password, timeout));
    try {
      if (target.database() != null) {
        client.use(target.database());
      }
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
    return client;
  }

  public StatementResult execute(String sql) {
    return execute(sql, List.of());
  }

  /** Runs one statement, with a value for each {@code ?} in it; see {@link Literals#of}. */
  public StatementResult execute(String sql, List<Literal> parameters) {
    return execute(sql, parameters, new Cancellation());
  }

  public StatementResult execute(String sql, List<Literal> parameters, Cancellation cancellation) {
    Answer answer = send(new Request.Execute(sql, parameters), cancellation);
    if (!(answer.reply() instanceof Reply.FirstRows first)) {
      return UpdateCount.of((Reply.Count) finish(answer));
    }
    FlightCall exchange = answer.exchange();
    Rows rows = new Rows(first.columns(), exchange, () -> connection.release(exchange));
    rows.accept(answer.data(), first.last());
    cancellation.onCancel(rows::close);
    return rows;
  }

  /** Runs a statement that gives rows. */
  public Rows query(String sql, Literal... parameters) {
    if (execute(sql, List.of(parameters)) instanceof Rows rows) {
      return rows;
    }
    throw new SteleException(
        ErrorCode.INVALID_STATEMENT, "The statement ran, but it gives a count and not rows");
  }

  /** Whether this is an UPDATE or a DELETE, of which each run in a batch commits by itself. */
  public static boolean commitsEachRun(String sql) {
    return EDIT.matcher(sql).lookingAt();
  }

  /**
   * Runs a write once for each row of parameters, and counts each run. The runs of an INSERT are
   * one atomic load.
   */
  public List<UpdateCount> executeBatch(
      String sql, List<List<Literal>> parameterRows, Cancellation cancellation) {
    Answer answer = send(new Request.ExecuteBatch(sql, parameterRows), cancellation);
    return ((Reply.Counts) finish(answer)).counts().stream().map(UpdateCount::of).toList();
  }

  /** Checks a statement without running it. */
  public Description describe(String sql) {
    Reply.Described reply = (Reply.Described) ask(new Request.Describe(sql));
    return new Description(reply.parameters(), reply.columns());
  }

  /**
   * Plans a query and fixes its snapshot. A query that each tablet can answer alone has an endpoint
   * per tablet, and any other has one.
   */
  public List<Endpoint> endpoints(String sql, List<Literal> parameters) {
    Reply.Planned reply = (Reply.Planned) ask(new Request.PlanScan(sql, parameters));
    return reply.tickets().stream().map(ticket -> new Endpoint(reply.columns(), ticket)).toList();
  }

  public Rows read(Endpoint endpoint) {
    FlightCall call = connection.open(FlightProtocol.DO_GET);
    call.send(Protobuf.textMessage(endpoint.ticket()));
    call.finishSending();
    return new Rows(endpoint.columns(), call, () -> {});
  }

  /**
   * Begins a load. The server converts each column to the type of the table's column of the same
   * name, and gives the table's other columns their defaults.
   *
   * @param label commits at most once in the database; generated if null
   */
  public LoadStream beginLoad(TableName table, @Nullable String label, List<Column> columns) {
    if (!table.catalog().equals(TableName.INTERNAL)) {
      throw new SteleException(ErrorCode.TABLE_NOT_FOUND, "Table " + table + " does not exist");
    }
    String chosen = label != null ? label : "put_" + UUID.randomUUID();
    return new LoadStream(connection.open(FlightProtocol.DO_PUT), table, chosen, columns);
  }

  public LabelState labelState(String database, String label) {
    return ((Reply.Label) ask(new Request.GetLabelState(database, label))).state();
  }

  /** Sets the current database. */
  public void use(String database) {
    execute("USE `" + database.replace("`", "``") + "`");
  }

  /** Asks the server for the current database. */
  public Optional<String> database() {
    return Optional.ofNullable(((Reply.SessionState) ask(new Request.GetSession())).database());
  }

  /** Asks the server for its version. */
  public Version serverVersion() {
    return new Version(((Reply.SessionState) ask(new Request.GetSession())).version());
  }

  /** The names of the databases, in order. */
  public List<String> databases() {
    return ((Reply.Databases) ask(new Request.ListDatabases())).names();
  }

  /** A database's tables, in order of name; none if there is no such database. */
  public List<TableDescriptor> tables(String database) {
    return ((Reply.Tables) ask(new Request.ListTables(database))).tables();
  }

  /** Ends the session, stops its queries and abandons its uncommitted loads. */
  @Override
  public void close() {
    connection.close();
  }

  private static ServerConnection logIn(
      List<InetSocketAddress> servers, String user, String password, Duration timeout) {
    SteleException failure = null;
    for (InetSocketAddress server : servers) {
      try {
        return new ServerConnection(server, user, password, timeout);
      } catch (SteleException e) {
        if (e.code() != ErrorCode.UNAVAILABLE) {
          throw e;
        }
        if (failure != null) {
          e.addSuppressed(failure);
        }
        failure = e;
      }
    }
    throw Objects.requireNonNull(failure);
  }

  private Reply ask(Request request) {
    return finish(send(request, new Cancellation()));
  }

  private Reply finish(Answer answer) {
    connection.release(answer.exchange());
    if (answer.reply() instanceof Reply.Failure failure) {
      throw failure.toException();
    }
    return answer.reply();
  }

  /** Sends a request and waits for the first message of its answer. */
  private Answer send(Request request, Cancellation cancellation) {
    if (cancellation.isCancelled()) {
      throw new SteleException(ErrorCode.CANCELLED, "The statement was cancelled");
    }
    FlightCall exchange = connection.takeExchange();
    try {
      exchange.send(exchange.statements().encode(request));
      // The call is kept, so that the reply can tell whether a write was stopped in time.
      cancellation.onCancel(() -> exchange.send(FlightData.encode(new Request.Cancel())));
      FlightData data = FlightData.parse(exchange.receiveRequired());
      return new Answer(exchange, data, exchange.statements().decode(data));
    } catch (SteleException e) {
      exchange.cancel();
      connection.release(exchange);
      throw mayWrite(request)
          ? exchange.failureOfWrite(e, "Check the table, or the label if it had one.")
          : e;
    } finally {
      cancellation.onCancel(null);
    }
  }

  private static boolean mayWrite(Request request) {
    return request instanceof Request.ExecuteBatch
        || (request instanceof Request.Execute execute
            && !READ_ONLY.matcher(execute.sql()).lookingAt());
  }

  private record Answer(FlightCall exchange, FlightData data, Reply reply) {}
}
