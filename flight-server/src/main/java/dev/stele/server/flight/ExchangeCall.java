package dev.stele.server.flight;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.client.Literals;
import dev.stele.client.Version;
import dev.stele.client.arrow.ArrowMessage;
import dev.stele.client.wire.CatalogStep;
import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.Request;
import dev.stele.client.wire.SnapshotStep;
import dev.stele.client.wire.TransactionStep;
import dev.stele.engine.access.Rights;
import dev.stele.engine.exec.workload.QueryLabel;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.session.Session;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.sql.analyze.StatementShape;
import dev.stele.engine.sql.analyze.WriteLabel;
import dev.stele.engine.statement.Result;
import dev.stele.engine.statement.SnapshotReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves a DoExchange of Stele's own client: one {@link Request} after another. */
final class ExchangeCall {
  private final IncomingCall call;
  private final Session session;
  private final LeasedResults results;
  private final ExchangeSlots slots = new ExchangeSlots();
  private final LookupShortcut shortcut;
  private boolean sentRows;

  ExchangeCall(IncomingCall call, Session session, LeasedResults results) {
    this.call = call;
    this.session = session;
    this.results = results;
    this.shortcut = new LookupShortcut(session, slots);
  }

  void serve() {
    // While a request runs, the only message that a client sends is a Cancel.
    call.makePersistent(shortcut::answer);
    for (byte[] message = call.receive(); message != null; message = call.receive()) {
      try {
        answer(slots.read(message));
      } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
        send(Reply.Failure.of(IncomingCall.report(e)));
      }
    }
  }

  private void answer(Request request) {
    switch (request) {
      case Request.Execute(String sql, List<Literal> parameters) ->
          execute(session, sql, parameters);
      case Request.ExecuteBeside(TransactionHandle handle, String sql, List<Literal> parameters) ->
          execute(session.within(handle, new ArrayList<>()), sql, parameters);
      case Request.Stage stage -> send(stage(stage));
      case Request.DescribeLoad(String sql) ->
          send(
              session
                  .describeLoad(sql)
                  .<Reply>map(
                      it -> new Reply.LoadShape(it.table(), ArrowOutput.columns(it.columns())))
                  .orElse(new Reply.Done()));
      case Request.Write(String sql, List<List<Literal>> rows, String database, String label) ->
          send(new Reply.Counts(write(session, sql, rows, database, label)));
      case Request.GetTarget(String sql, String database, String label) -> {
        WriteLabel used = session.labelOf(sql, database, label);
        send(new Reply.Target(used.table(), used.label()));
      }
      case Request.Describe(String sql) -> {
        StatementShape shape = session.describe(sql);
        send(new Reply.Described(shape.parameters(), ArrowOutput.columns(shape.columns())));
      }
      case Request.PlanScan(String sql, List<Literal> parameters) -> send(plan(sql, parameters));
      case Request.ReadScan(String ticket, Long position) ->
          results.read(ticket, session, part -> sendPart(part, position));
      case Request.RenewScan(String ticket) -> {
        results.renew(ticket, session.rights().badge());
        send(new Reply.Done());
      }
      case Request.ReleaseScan(String ticket) -> {
        results.release(ticket, session.rights().badge());
        send(new Reply.Done());
      }
      case Request.PinSnapshot() -> send(results.pin(session.rights().badge()));
      case Request.AtSnapshot(String token, SnapshotStep step) -> {
        byte[] last =
            results.atSnapshot(token, session.rights().badge(), lease -> take(token, step, lease));
        call.send(last);
      }
      case Request.Transact(TransactionStep step) -> send(TransactionSteps.take(step, session));
      case Request.Catalog(CatalogStep step) -> send(CatalogSteps.take(step, session));
      case Request.GetLabelState(String database, String label) ->
          send(new Reply.Label(session.labelState(database, label)));
      case Request.GetLoadState(TableName table, String label) ->
          send(new Reply.Label(session.labelState(table, label)));
      case Request.GetCount(String database, String label) ->
          send(
              new Reply.Counts(
                  session.committedRows(database, label).stream()
                      .map(rows -> new Reply.Count(rows, label, List.of()))
                      .toList()));
      case Request.GetSession() ->
          send(
              new Reply.SessionState(
                  session.database().orElse(null),
                  session.changedSettings(),
                  Version.CURRENT.text()));
      case Request.SetSession(String database, Map<String, String> settings) -> {
        session.restore(database, settings);
        send(new Reply.Done());
      }
      case Request.ListBackends() ->
          send(
              new Reply.Backends(
                  ScanLocations.backends(session.snapshot().cluster(), results.peers())));
      case Request.ListDatabases() ->
          send(
              new Reply.Databases(
                  session
                      .browser()
                      .databasesOf(
                          TableName.INTERNAL, name -> !TableName.isInformationSchema(name))));
      case Request.ListTables(String database) -> send(tables(database));
      case Request.Cancel() -> {
        // Its arrival has already interrupted whatever was running.
      }
    }
  }

  private void execute(Session in, String sql, List<Literal> parameters) {
    long start = System.nanoTime();
    parameters.forEach(Literals::check);
    try (Result result = in.execute(sql, parameters, call.newCancellation())) {
      shortcut.note(result, start);
      switch (result) {
        case Result.Rows rows -> sendRows(rows);
        case Result.Count count -> send(reply(count));
      }
    }
  }

  private List<Reply.Count> write(
      Session in,
      String sql,
      List<List<Literal>> rows,
      @Nullable String database,
      @Nullable String label) {
    rows.forEach(row -> row.forEach(Literals::check));
    return in.write(sql, rows, database, label, call.newCancellation()).stream()
        .map(ExchangeCall::reply)
        .toList();
  }

  private Reply stage(Request.Stage stage) {
    if (stage.parameterRows().isEmpty()) {
      throw new SteleException(ErrorCode.INVALID_ARGUMENT, "An attempt needs a row of parameters");
    }
    List<AttemptToken> attempts = new ArrayList<>();
    Session within = session.within(stage.transaction(), attempts);
    List<Reply.Count> counts =
        write(within, stage.sql(), stage.parameterRows(), stage.database(), null);
    return new Reply.Staged(counts, attempts.getFirst());
  }

  private Reply plan(String sql, List<Literal> parameters) {
    parameters.forEach(Literals::check);
    Result.Rows rows = session.plan(sql, parameters);
    return new Reply.Planned(
        ArrowOutput.columns(rows.columns()), results.lease(rows, session.rights().badge(), true));
  }

  private byte[] take(String token, SnapshotStep step, SnapshotLease lease) {
    SnapshotReader reader =
        step instanceof SnapshotStep.Read read
            ? session.reader(
                lease.snapshot(), Literals::check, QueryLabel.idOf(token), read.origin())
            : session.reader(lease.snapshot(), Literals::check);
    return SnapshotSteps.take(step, reader, results.peers(), call);
  }

  private void sendPart(Result.Rows part, @Nullable Long position) {
    if (position != null && part instanceof TabletRows tablet) {
      ArrowMessage last =
          ArrowOutput.streamFrom(
              position,
              tablet,
              call,
              (batch, after) -> call.send(new Reply.ScanRows(after), batch));
      call.send(new Reply.LastRows(), last);
    } else {
      sendRows(part);
    }
  }

  private Reply tables(String database) {
    Rights rights = session.rights();
    return new Reply.Tables(
        Stream.ofNullable(session.snapshot().databases().get(database))
            .flatMap(found -> found.tables().values().stream())
            .map(TableState::descriptor)
            .filter(table -> rights.sees(table.name()))
            .toList());
  }

  private void sendRows(Result.Rows rows) {
    sentRows = false;
    ArrowMessage last = ArrowOutput.stream(rows, call, batch -> sendBatch(rows.columns(), batch));
    call.send(
        sentRows
            ? FlightData.encode(new Reply.LastRows(), last)
            : slots.firstRows(rows.columns(), last, true));
  }

  private void sendBatch(List<ResultColumn> columns, ArrowMessage batch) {
    if (sentRows) {
      call.send(null, batch);
    } else {
      call.send(slots.firstRows(columns, batch, false));
    }
    sentRows = true;
  }

  private void send(Reply reply) {
    call.onInterrupt(null);
    call.send(FlightData.encode(reply, ArrowMessage.NONE));
  }

  private static Reply.Count reply(Result.Count count) {
    return new Reply.Count(count.rows(), count.label(), count.warnings());
  }
}
