package dev.stele.server.http;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.engine.Engine;
import dev.stele.engine.load.commit.Attempt;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.load.commit.Transactions;
import dev.stele.engine.load.transform.FieldPlan;
import dev.stele.engine.load.transform.Intake;
import dev.stele.engine.load.transform.Verdicts;
import dev.stele.engine.session.Session;
import dev.stele.engine.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One Stream Load: holds the label, reads the body, commits or pre-commits, and says how that went.
 */
final class StreamLoad {
  private static final Logger LOG = LoggerFactory.getLogger(StreamLoad.class);

  private final Host host;
  private final Request request;
  private final Session session;
  private final StreamLoadReply reply = new StreamLoadReply();

  /** What a server lends its loads. */
  record Host(Engine engine, ScheduledExecutorService timer, int threads, RejectionLogs logs) {}

  StreamLoad(Host host, Request request, Session session) {
    this.host = host;
    this.request = request;
    this.session = session;
  }

  void run(TableName table) throws IOException {
    try {
      load(table);
    } catch (LabelExistsException e) {
      reply.labelExists(e);
    } catch (IOException e) {
      reply.failed("Nothing was loaded, because the body broke off: " + e.getMessage());
    } catch (RuntimeException | OutOfMemoryError e) {
      SteleException failure = SteleException.from(e);
      if (failure.code() == ErrorCode.OUTCOME_UNKNOWN) {
        // A client that read "Fail" might send the rows again under a new label. One that loses
        // its connection asks about the label.
        LOG.warn("The outcome of a load into {} is unknown", table, e);
        return;
      }
      if (failure.code() == ErrorCode.INTERNAL_ERROR) {
        LOG.error("A load into {} failed", table, e);
      }
      reply.failed(failure.getMessage());
    }
    request.reply(200, reply.fields());
  }

  private void load(TableName table) throws IOException {
    String label = request.header("label").orElse(null);
    reply.requested(label, request.header("comment").orElse(""));
    StreamLoadOptions options = StreamLoadOptions.of(request.options());
    if (options.twoPhase()) {
      reply.twoPhase();
    } else if (options.groupCommit()) {
      reply.groupCommit();
    }
    options.rows().timeZone().ifPresent(zone -> session.set(Settings.TIME_ZONE, zone));
    TableDescriptor descriptor = session.table(table);
    FieldPlan fields = new FieldPlan(descriptor, options.rows().clauses());
    if (options.twoPhase()) {
      Transactions transactions = session.transactions();
      prepare(transactions, transactions.begin(table, options.transaction(label)), fields, options);
      return;
    }
    LoadOptions asked = options.rows().forLoad(descriptor, fields).withLabel(label);
    try (Load load = session.beginLoad(table, asked)) {
      read(load, fields, options);
      reply.committed(load.commit());
    }
  }

  /** Writes the transaction's only attempt and pre-commits it, or else aborts the transaction. */
  private void prepare(
      Transactions transactions,
      TransactionHandle handle,
      FieldPlan fields,
      StreamLoadOptions options)
      throws IOException {
    try (Attempt attempt =
        transactions.openAttempt(
            handle.tableName(), handle.id(), fields.columns(), options.rows().singleTablet())) {
      read(attempt.load(), fields, options);
      AttemptToken token = attempt.finish();
      transactions.preCommit(handle, List.of(token));
      reply.committed(token.rows());
    } catch (IOException | RuntimeException | Error e) {
      transactions.abandon(handle);
      throw e;
    }
  }

  private void read(Load load, FieldPlan fields, StreamLoadOptions options) throws IOException {
    Verdicts verdicts = new Verdicts(options.maxFilterRatio());
    try (TimedBody body = new TimedBody(request.body(), options.bodyTimeout(), host.timer())) {
      reply.begun(load);
      Intake intake = new Intake(fields, load, session.formulas(), verdicts);
      PushbackInputStream bytes = new PushbackInputStream(body);
      int first = bytes.read();
      // Flink tries labels with no body at all, whatever its format and compression.
      if (first >= 0) {
        bytes.unread(first);
        try (InputStream plain = options.compression().open(bytes)) {
          options.format().read(plain, intake, host, session.formulas().session().zone());
        }
      }
      reply.received(body);
      verdicts.check();
    } finally {
      reply.counted(verdicts);
      if (verdicts.rejected() > 0) {
        reply.rejectionsAt(request.origin() + host.logs().add(session.rights().badge(), verdicts));
      }
    }
  }
}
