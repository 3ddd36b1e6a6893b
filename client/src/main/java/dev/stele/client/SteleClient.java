package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.client.arrow.Column;
import dev.stele.client.define.Sql;
import dev.stele.client.wire.FlightProtocol;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.Request;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A session with a Stele cluster, which moves to another of its URL's servers when one fails. It is
 * thread-safe, and may have many results and loads open at once.
 *
 * <p>Every failure is a {@link SteleException}. Loads, INSERT, UPDATE and DELETE follow the {@link
 * RetryPolicy}, and any other change whose answer is lost fails with OUTCOME_UNKNOWN.
 */
public final class SteleClient implements StatementSender, AutoCloseable {
  public static final Duration DEFAULT_LOGIN_TIMEOUT = Duration.ofSeconds(30);

  private final Connector connector;
  private final Servers servers;
  private final Replicas replicas;
  private final LabelledWrites writes;

  private SteleClient(List<InetSocketAddress> addresses, Connector connector) {
    this.connector = connector;
    servers = new Servers(addresses, connector);
    replicas = new Replicas(connector);
    writes = new LabelledWrites(servers);
  }

  public static SteleClient connect(String url, String user, String password) {
    return connect(url, user, password, DEFAULT_LOGIN_TIMEOUT);
  }

  /**
   * Logs in at the first of the URL's servers that answers.
   *
   * @param url {@code [jdbc:stele://]HOST[:PORT][,HOST[:PORT]...][/DATABASE]}, and for TLS {@code
   *     ?tls=true} or {@code ?tlsCa=FILE}
   * @param timeout how long to wait for each server
   */
  public static SteleClient connect(String url, String user, String password, Duration timeout) {
    SteleUrl target = SteleUrl.parse(url);
    SteleClient client =
        new SteleClient(
            target.servers(), new Connector(user, password, timeout, target.encryption()));
    try {
      client.servers.current();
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

  @Override
  public StatementResult execute(String sql, List<Literal> parameters, Cancellation cancellation) {
    StatementKind kind = StatementKind.of(sql);
    Request request = new Request.Execute(sql, parameters);
    return switch (kind) {
      case READ -> result(servers.ask(request, cancellation), cancellation);
      case INSERT, EDIT -> writes.run(sql, List.of(parameters), cancellation).get(0);
      case SESSION -> UpdateCount.of((Reply.Count) servers.changeSession(request, cancellation));
      case DROP, OTHER -> {
        StatementResult result = result(servers.change(request, cancellation), cancellation);
        if (kind == StatementKind.DROP) {
          servers.refreshSession();
        }
        yield result;
      }
    };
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
    return StatementKind.of(sql) == StatementKind.EDIT;
  }

  /**
   * Runs a write once for each row of parameters, and counts each run. The runs of an INSERT are
   * one atomic load.
   */
  public List<UpdateCount> executeBatch(
      String sql, List<List<Literal>> parameterRows, Cancellation cancellation) {
    return commitsEachRun(sql)
        ? writes.runEach(sql, parameterRows, cancellation)
        : writes.run(sql, parameterRows, cancellation);
  }

  @Override
  public List<UpdateCount> executeBatch(ParameterBatch batch, Cancellation cancellation) {
    ColumnarRows rows = batch.columnar();
    if (rows == null) {
      return executeBatch(batch.sql(), batch.rows(), cancellation);
    }
    return rows.counts(
        writes
            .load(
                rows.table(),
                null,
                label -> beginLoad(rows.table(), label, rows.columns()),
                load -> rows.sendTo(load, cancellation),
                cancellation)
            .label());
  }

  /** Collects a statement's parameters. Change neither database nor settings until it has run. */
  public ParameterBatch newBatch(String sql) {
    return new ParameterBatch(servers, sql);
  }

  /** Statements of this session whose INSERTs commit together. Abandon it before closing. */
  public InsertTransaction newTransaction() {
    return new InsertTransaction(this, servers);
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
    return reply.parts().stream()
        .map(part -> new Endpoint(reply.columns(), part.ticket(), part.locations()))
        .toList();
  }

  /**
   * Reads an endpoint at one of its locations. If that node fails, a tablet's rows go on from
   * another, with none lost or repeated.
   */
  public Rows read(Endpoint endpoint) {
    return new Rows(
        endpoint.columns(),
        new EndpointRows(
            endpoint.columns(),
            endpoint.locations(),
            position -> new Request.ReadScan(endpoint.ticket(), position),
            replicas,
            servers));
  }

  /** Typed plans at a pinned snapshot, for connectors. */
  public SnapshotReads snapshots() {
    return new SnapshotReads(servers, replicas);
  }

  /** Keeps the snapshot of this endpoint, and of all its query's others, for 10 more minutes. */
  public void renew(Endpoint endpoint) {
    ask(new Request.RenewScan(endpoint.ticket()));
  }

  /** Lets go of the snapshot of this endpoint's query, after which none of them can be read. */
  public void release(Endpoint endpoint) {
    ask(new Request.ReleaseScan(endpoint.ticket()));
  }

  /**
   * Loads all of the source's rows exactly once, or none, under the {@link RetryPolicy}.
   *
   * @param label commits at most once in the database; generated if null
   */
  public UpdateCount load(
      TableName table, @Nullable String label, List<Column> columns, LoadSource source) {
    return writes.load(
        table, label, used -> beginLoad(table, used, columns), source, new Cancellation());
  }

  /**
   * Begins one attempt at a load, which is never retried. The server converts each column to the
   * type of the table's column of the same name, and gives the table's other columns their
   * defaults.
   *
   * @param label commits at most once in the database; generated if null
   */
  public LoadStream beginLoad(TableName table, @Nullable String label, List<Column> columns) {
    if (!table.catalog().equals(TableName.INTERNAL)) {
      throw new SteleException(ErrorCode.TABLE_NOT_FOUND, "Table " + table + " does not exist");
    }
    return new LoadStream(openPut(), table, LabelledWrites.orGenerated(label), columns);
  }

  /** Loads that many writers fill, and that commit in two phases if need be. */
  public Transactions transactions() {
    return new Transactions(servers, replicas);
  }

  /** Views, and the renamings that SQL lacks. */
  public Catalog catalog() {
    return new Catalog(servers);
  }

  public LabelState labelState(String database, String label) {
    return writes.state(database, label);
  }

  /** Sets the current database. */
  public void use(String database) {
    execute("USE " + Sql.name(database));
  }

  /** Sets the current catalog, as SWITCH does. */
  public void switchTo(String catalog) {
    execute("SWITCH " + Sql.name(catalog));
  }

  public String currentCatalog() {
    return ((Reply.SessionState) ask(new Request.GetSession()))
        .settings()
        .getOrDefault(TableName.CURRENT_CATALOG, TableName.INTERNAL);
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
    connector.close();
  }

  private Reply ask(Request request) {
    return servers.ask(request);
  }

  private FlightCall openPut() {
    return servers.current().open(FlightProtocol.DO_PUT);
  }

  static StatementResult result(Answer answer, Cancellation cancellation) {
    if (!(answer.reply() instanceof Reply.FirstRows first)) {
      return UpdateCount.of((Reply.Count) answer.finish());
    }
    Rows rows = new Rows(first.columns(), new AnswerRows(first.columns(), null, answer));
    cancellation.onCancel(rows::close);
    return rows;
  }
}
