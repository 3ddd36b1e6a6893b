package dev.stele.client.wire;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stele.api.error.SteleException;
import dev.stele.api.scan.PlanEstimate;
import dev.stele.api.scan.ScanLayout;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.ListedTable;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.type.DataType;
import dev.stele.client.arrow.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The server's answer to a {@link Request}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Reply.FirstRows.class),
  @JsonSubTypes.Type(Reply.ScanRows.class),
  @JsonSubTypes.Type(Reply.LastRows.class),
  @JsonSubTypes.Type(Reply.Done.class),
  @JsonSubTypes.Type(Reply.Target.class),
  @JsonSubTypes.Type(Reply.Count.class),
  @JsonSubTypes.Type(Reply.Counts.class),
  @JsonSubTypes.Type(Reply.Staged.class),
  @JsonSubTypes.Type(Reply.LoadShape.class),
  @JsonSubTypes.Type(Reply.Described.class),
  @JsonSubTypes.Type(Reply.Planned.class),
  @JsonSubTypes.Type(Reply.Pinned.class),
  @JsonSubTypes.Type(Reply.Estimated.class),
  @JsonSubTypes.Type(Reply.Divided.class),
  @JsonSubTypes.Type(Reply.Coding.class),
  @JsonSubTypes.Type(Reply.MoreRows.class),
  @JsonSubTypes.Type(Reply.Label.class),
  @JsonSubTypes.Type(Reply.Begun.class),
  @JsonSubTypes.Type(Reply.SessionState.class),
  @JsonSubTypes.Type(Reply.Backends.class),
  @JsonSubTypes.Type(Reply.Catalogs.class),
  @JsonSubTypes.Type(Reply.Databases.class),
  @JsonSubTypes.Type(Reply.Tables.class),
  @JsonSubTypes.Type(Reply.Listed.class),
  @JsonSubTypes.Type(Reply.Views.class),
  @JsonSubTypes.Type(Reply.Failure.class)
})
public sealed interface Reply {
  /**
   * Comes in one message with the first record batch. Unless that is the last, more follow with no
   * reply of their own, up to one with a {@link LastRows} or to a {@link Failure}. A result of one
   * batch comes with no reply at all if its columns are those of the last FirstRows for the
   * statement's slot; see {@link Repeat}.
   */
  record FirstRows(List<Column> columns, boolean last) implements Reply {}

  /**
   * Comes with each record batch of a scan that can be resumed, but the last.
   *
   * @param position where the rows after these begin. Null if there is no such place; the client
   *     then holds these rows back until a message that has one, or the last
   */
  record ScanRows(@Nullable Long position) implements Reply {}

  /** The request has been carried out. */
  record Done() implements Reply {}

  /** The label that a statement writes under, and the table that it writes to. */
  record Target(TableName table, String label) implements Reply {}

  /** Comes in one message with the last record batch. */
  record LastRows() implements Reply {}

  /** Also the metadata of the PutResult that ends a load. */
  record Count(long rows, @Nullable String label, List<String> warnings) implements Reply {}

  /** One count for each row of parameters. */
  record Counts(List<Count> counts) implements Reply {}

  /** The counts hold if the attempt is committed. */
  record Staged(List<Count> counts, AttemptToken attempt) implements Reply {}

  /** The table that an INSERT fills, and the column of each of its parameters. */
  record LoadShape(TableName table, List<Column> columns) implements Reply {}

  /** A statement that gives a count has no columns. */
  record Described(List<DataType> parameters, List<Column> columns) implements Reply {}

  /** The parts of a result. */
  record Planned(List<Column> columns, List<Part> parts) implements Reply {}

  /** A ticket, and the nodes at which it is best read. */
  record Part(String ticket, List<String> locations) {}

  /** The token of a snapshot. */
  record Pinned(String snapshot, long sequence) implements Reply {}

  /** What the optimizer expects of a plan. */
  record Estimated(PlanEstimate estimate) implements Reply {}

  /** The parts of a plan. */
  record Divided(ScanLayout layout) implements Reply {}

  /** Comes with a column's dictionary for the batches that follow; an empty one means none. */
  record Coding(int column) implements Reply {}

  /** Comes with each record batch but the last of a part that cannot be resumed. */
  record MoreRows() implements Reply {}

  /** A transaction that is open. */
  record Begun(TransactionHandle handle) implements Reply {}

  /** The state of a label. */
  record Label(LabelState state) implements Reply {}

  /** The current database, the settings that have been set, and the version of the server. */
  record SessionState(@Nullable String database, Map<String, String> settings, String version)
      implements Reply {}

  /** The addresses of the live backends; none if the node is alone. */
  record Backends(List<String> locations) implements Reply {}

  /** By catalog, the names of databases. Both are in order. */
  record Catalogs(Map<String, List<String>> databases) implements Reply {}

  /** Database names, in order. */
  record Databases(List<String> names) implements Reply {}

  /** Tables and views, in order of name. */
  record Listed(List<ListedTable> tables) implements Reply {
    public Listed {
      tables =
          tables.stream()
              .map(each -> new ListedTable(each.table().unformatted(), each.kind()))
              .toList();
    }
  }

  /** Tables, in order of name. */
  record Tables(List<TableDescriptor> tables) implements Reply {
    public Tables {
      tables = tables.stream().map(TableDescriptor::unformatted).toList();
    }
  }

  /** Views, in order of database and name. */
  record Views(List<ViewDescriptor> views) implements Reply {}

  /** The request failed; the exchange stays usable. */
  record Failure(String code, String message) implements Reply {
    public static Failure of(SteleException failure) {
      return new Failure(failure.code().name(), failure.getMessage());
    }

    public SteleException toException() {
      return WireErrors.failure(code, message);
    }
  }
}
