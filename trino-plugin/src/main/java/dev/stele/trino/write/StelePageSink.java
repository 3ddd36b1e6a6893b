package dev.stele.trino.write;

import dev.stele.api.type.TypeKind;
import dev.stele.client.Transactions;
import dev.stele.client.arrow.BatchWriter;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.MergePage;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/**
 * One writer's part of a statement: an attempt for the rows that it adds, and one for those that it
 * deletes.
 */
final class StelePageSink implements ConnectorPageSink, ConnectorMergeSink {
  private final WriteHandle write;
  private final Executor waiters;
  private final PageWriter added;
  private final PageWriter deleted;
  private volatile long bytes;

  StelePageSink(Transactions transactions, WriteHandle write, Executor waiters) {
    this.write = write;
    this.waiters = waiters;
    added =
        new PageWriter(
            () -> transactions.openAttempt(write.transaction(), write.columns()),
            write.columns().stream().map(column -> column.type().kind()).toList());
    deleted =
        new PageWriter(
            () -> transactions.openDeletion(write.transaction()), List.of(TypeKind.BIGINT));
  }

  @Override
  public CompletableFuture<?> appendPage(Page page) {
    add(page);
    return NOT_BLOCKED;
  }

  @Override
  public void storeMergedRows(Page page) {
    int width = write.columns().size();
    MergePage split = MergePage.createDeleteAndInsertPages(page, width);
    split
        .getDeletionsPage()
        .ifPresent(rows -> write.call(() -> deleted.append(rows.getColumns(width))));
    split.getInsertionsPage().ifPresent(this::add);
  }

  @Override
  public CompletableFuture<Collection<Slice>> finish() {
    return CompletableFuture.supplyAsync(
        () -> write.call(() -> Stream.concat(deleted.finish(), added.finish()).toList()), waiters);
  }

  @Override
  public void abort() {
    added.abort();
    deleted.abort();
  }

  @Override
  public long getCompletedBytes() {
    return bytes;
  }

  /** A batch that is being filled, and one on its way. */
  @Override
  public long getMemoryUsage() {
    return Math.min(bytes, 2L * BatchWriter.TARGET_BYTES);
  }

  private void add(Page page) {
    bytes = write.call(() -> added.append(page));
  }
}
