package dev.stele.server.http;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.format.CsvReader;
import dev.stele.engine.load.format.FieldMapping;
import dev.stele.engine.load.format.RowSink;
import dev.stele.engine.metadata.LabelExistsException;
import dev.stele.engine.session.Session;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Stream Load: holds the label, reads the body, commits, and says how that went. */
final class StreamLoad {
  private static final Logger LOG = LoggerFactory.getLogger(StreamLoad.class);

  private final Request request;
  private final ScheduledExecutorService timer;
  private final int threads;
  private final StreamLoadReply reply = new StreamLoadReply();
  private boolean committing;

  StreamLoad(Request request, ScheduledExecutorService timer, int threads) {
    this.request = request;
    this.timer = timer;
    this.threads = threads;
  }

  void run(Session session, TableName table) throws IOException {
    try {
      load(session, table);
    } catch (LabelExistsException e) {
      reply.labelExists(e);
    } catch (IOException e) {
      reply.failed("Nothing was loaded, because the body broke off: " + e.getMessage());
    } catch (RuntimeException e) {
      SteleException failure = SteleException.from(e);
      boolean unforeseen = failure.code() == ErrorCode.INTERNAL_ERROR;
      if (failure.code() == ErrorCode.OUTCOME_UNKNOWN || (committing && unforeseen)) {
        // A client that read "Fail" might send the rows again under a new label. One that loses
        // its connection asks about the label.
        LOG.warn("The outcome of a load into {} is unknown", table, e);
        return;
      }
      if (unforeseen) {
        LOG.error("A load into {} failed", table, e);
      }
      reply.failed(failure.getMessage());
    }
    request.reply(200, reply.fields());
  }

  private void load(Session session, TableName table) throws IOException {
    String label = request.header("label").orElse(null);
    reply.requested(label, request.header("comment").orElse(""));
    StreamLoadOptions options = StreamLoadOptions.of(request);
    List<String> columns =
        columnsAmong(options.fieldNames(), session.snapshot().table(table).descriptor());
    try (Load load = session.beginLoad(table, label, columns);
        TimedBody body = new TimedBody(request.body(), options.timeout(), timer)) {
      reply.begun(load);
      CsvReader reader = new CsvReader(body, options.format(), options.skipLines());
      reader.readInto(RowSink.into(load), readHeader(reader, options, load), threads);
      reply.received(body);
      committing = true;
      reply.committed(load.commit());
    }
  }

  /**
   * As in Doris, a name that is no column marks a field to drop; but only if every column is named,
   * so that a misspelt name cannot lose a column's values.
   */
  private static List<String> columnsAmong(List<String> names, TableDescriptor table) {
    List<String> known = names.stream().filter(name -> table.findColumn(name).isPresent()).toList();
    return known.size() >= table.columns().size() ? known : names;
  }

  private static FieldMapping readHeader(CsvReader reader, StreamLoadOptions options, Load load)
      throws IOException {
    List<String> header = options.headerRecords() > 0 ? reader.nextRecord() : List.of();
    for (int record = 1; record < options.headerRecords(); record++) {
      reader.nextRecord();
    }
    List<String> names = options.fieldNames();
    if (names.isEmpty() && header.size() == load.columns().size()) {
      names = header;
    }
    return FieldMapping.byName(load.columns(), names)
        .orElseGet(() -> FieldMapping.byPosition(load.columns()));
  }
}
