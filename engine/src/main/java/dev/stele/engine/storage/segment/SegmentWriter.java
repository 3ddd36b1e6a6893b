package dev.stele.engine.storage.segment;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.PageCompressor;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.index.IndexDefinitions;
import dev.stele.engine.storage.index.IndexFormat;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.RowSorter;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sorts and encodes segments of one table into one new file. Not thread-safe. */
public final class SegmentWriter implements Closeable {
  private final TableDescriptor table;
  private final long fileId;
  private final SegmentFiles.Output file;
  private final PageOutput output;
  private final Scratch scratch = new Scratch();
  private final ColumnAssembler assembler = new ColumnAssembler(scratch);

  /** By column, so that what one segment shows about compression holds for the next. */
  private final List<PageCompressor> compressors;

  /** A segment whose row {@code i} is row {@code order[i]} of the pieces that it was made of. */
  @SuppressWarnings("ArrayRecordComponent") // The array is handed over, and never compared.
  public record Sorted(SegmentRef ref, int[] order) {}

  public SegmentWriter(TableDescriptor table, SegmentFiles files, long fileId) throws IOException {
    this.table = table;
    this.compressors = table.columns().stream().map(_ -> new PageCompressor()).toList();
    this.fileId = fileId;
    this.file = files.create(fileId);
    this.output = new PageOutput(file);
  }

  /**
   * The memory that building a table's indexes takes, one after another, beside that of the rows.
   *
   * @param textBytes at least the bytes of the longest text column
   */
  public static long indexBytes(TableDescriptor table, long rows, long textBytes) {
    return table.indexes().stream()
        .mapToLong(index -> IndexDefinitions.format(index).workBytes(rows, textBytes))
        .max()
        .orElse(0);
  }

  /** Appends a segment, which may not be in the file until {@link #sync}. */
  public SegmentRef write(UnsortedRows unsorted) throws IOException {
    boolean orderMatters = table.keyCount() == 0 || table.keyModel() != KeyModel.DUPLICATE;
    return writeTracked(orderMatters ? unsorted : withPiecesInOrder(unsorted)).ref();
  }

  /** Like {@link #write}, and tells where each row went. Rows with equal keys keep their order. */
  public Sorted writeTracked(UnsortedRows rows) throws IOException {
    long start = output.position();
    List<Vector> keys = new ArrayList<>();
    for (ColumnDescriptor column : table.keyColumns()) {
      keys.add(new ColumnAssembler(scratch).assemble(rows, keys.size(), column.type()));
    }
    int[] order = RowSorter.ascending(keys, rows.rowCount());
    ByteSink keyIndex = new ByteSink();
    KeyIndex.write(table.columns(), keys, order, keyIndex);

    List<ByteSink> directories = new ArrayList<>();
    Map<Footer.IndexKey, PageRef> indexes = new LinkedHashMap<>();
    for (ColumnDescriptor column : table.columns()) {
      int position = directories.size();
      Vector values =
          position < keys.size()
              ? keys.get(position)
              : assembler.assemble(rows, position, column.type());
      directories.add(
          new ColumnWriter(values, column.type(), compressors.get(position), output, scratch)
              .write(order));
      writeIndexes(column.id(), values, order, indexes);
    }
    int checksum =
        output.endSegment(
            Footer.write(order.length, keyIndex, table.columns(), directories, indexes));
    long length = output.position() - start;
    return new Sorted(
        new SegmentRef(rows.tabletId(), fileId, start, length, order.length, checksum), order);
  }

  /** Makes the segments so far durable, once their folder is synced too. */
  public void sync() throws IOException {
    output.flush();
    file.sync();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void writeIndexes(
      int columnId, Vector values, int[] order, Map<Footer.IndexKey, PageRef> written)
      throws IOException {
    for (IndexDescriptor index : table.indexes()) {
      IndexFormat format = IndexDefinitions.format(index);
      Footer.IndexKey key = new Footer.IndexKey(columnId, format.signature());
      if (index.columnId() == columnId && !written.containsKey(key)) {
        StoredIndex.Writer pages = new StoredIndex.Writer(output);
        format.write(values, order, pages, scratch);
        written.put(key, pages.finish());
      }
    }
  }

  /**
   * Sorted input that was parsed in parallel is sorted again after this, and needs no more work.
   */
  private UnsortedRows withPiecesInOrder(UnsortedRows rows) {
    VectorBuilder firstKeys = VectorBuilder.of(table.columns().getFirst().type());
    Scratch.Mark mark = scratch.mark();
    for (UnsortedRows.Piece piece : rows.pieces()) {
      firstKeys.append(piece.read(0, scratch), Batch.allRows(), 0, 1);
      scratch.release(mark);
    }
    int[] order = RowSorter.ascending(List.of(firstKeys.build()), firstKeys.size());
    return new UnsortedRows(
        rows.tabletId(),
        rows.rowCount(),
        Arrays.stream(order).mapToObj(rows.pieces()::get).toList());
  }
}
