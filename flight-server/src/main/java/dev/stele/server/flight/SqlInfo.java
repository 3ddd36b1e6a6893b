package dev.stele.server.flight;

import dev.stele.api.error.SteleException;
import dev.stele.client.NamePattern;
import dev.stele.client.Version;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightProducer;
import org.apache.arrow.flight.sql.SqlInfoBuilder;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.jspecify.annotations.Nullable;

/** What GetSqlInfo says about Stele. */
final class SqlInfo {
  private SqlInfo() {}

  /** Gives the sink one batch of the facts asked for, or of all if none is. */
  static void fill(List<Integer> wanted, Consumer<VectorSchemaRoot> sink) {
    new SqlInfoBuilder()
        .withFlightSqlServerName("Stele")
        .withFlightSqlServerVersion(Version.CURRENT.text())
        .withFlightSqlServerReadOnly(false)
        .withFlightSqlServerSql(true)
        .withFlightSqlServerSubstrait(false)
        .withFlightSqlServerTransaction(
            FlightSql.SqlSupportedTransaction.SQL_SUPPORTED_TRANSACTION_NONE)
        .withFlightSqlServerCancel(true)
        .withFlightSqlServerBulkIngestion(true)
        .withFlightSqlServerBulkIngestionTransaction(false)
        .withSqlDdlCatalog(false)
        .withSqlDdlSchema(true)
        .withSqlDdlTable(true)
        .withSqlIdentifierQuoteChar("`")
        .withSqlSearchStringEscape(String.valueOf(NamePattern.ESCAPE))
        .withSqlExtraNameCharacters("")
        .withSqlCatalogTerm("catalog")
        .withSqlSchemaTerm("database")
        .withSqlCatalogAtStart(true)
        .withSqlAllTablesAreSelectable(true)
        .withSqlNullOrdering(FlightSql.SqlNullOrdering.SQL_NULLS_SORTED_LOW)
        .withSqlNullPlusNullIsNull(true)
        .withSqlSupportsColumnAliasing(true)
        .withSqlSupportsExpressionsInOrderBy(true)
        .withSqlSupportsNonNullableColumns(true)
        .withSqlCorrelatedSubqueriesSupported(true)
        .withSqlTransactionsSupported(false)
        .withSqlSavepointsSupported(false)
        .withSqlStoredProceduresSupported(false)
        .withSqlNamedParametersSupported(false)
        .withSqlBatchUpdatesSupported(true)
        .send(wanted, new OneBatch(sink));
  }

  /** Arrow's builder writes only to the listener of Arrow's own server. */
  private static final class OneBatch implements FlightProducer.ServerStreamListener {
    private final Consumer<VectorSchemaRoot> sink;
    private @Nullable VectorSchemaRoot root;

    OneBatch(Consumer<VectorSchemaRoot> sink) {
      this.sink = sink;
    }

    @Override
    public void start(VectorSchemaRoot filled, DictionaryProvider dictionaries, IpcOption option) {
      root = filled;
    }

    @Override
    public void putNext() {
      sink.accept(Objects.requireNonNull(root));
    }

    @Override
    public void putNext(ArrowBuf metadata) {
      putNext();
    }

    @Override
    public void error(Throwable failure) {
      throw SteleException.from(failure);
    }

    @Override
    public boolean isReady() {
      return true;
    }

    @Override
    public boolean isCancelled() {
      return false;
    }

    @Override
    public void setOnCancelHandler(Runnable handler) {}

    @Override
    public void putMetadata(ArrowBuf metadata) {}

    @Override
    public void completed() {}
  }
}
