package dev.stele.engine.load.format;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.source.LiveSplit;
import dev.stele.engine.source.Split;
import dev.stele.engine.source.SplitColumn;
import dev.stele.engine.source.external.ExternalFile;
import dev.stele.engine.source.external.ExternalTable;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a Parquet or ORC file, in order. */
public final class ColumnarReader {
  private static final int BLOCKS_PER_PIECE = 32;

  /** For the pages that a column is decoded from, and its values in a piece. */
  private static final long BYTES_PER_COLUMN = 1 << 19;

  private final NamedFields fields;
  private final Iterator<Piece> pieces;
  private final int width;

  /** Consecutive blocks, and how many rows come before them. */
  private record Piece(Split split, List<SplitColumn> columns, int from, int to, long rowsBefore) {}

  /** The parameters are those of {@link NamedFields}. */
  public ColumnarReader(
      ExternalTable file, ZoneId zone, List<ColumnDescriptor> wanted, boolean required) {
    List<ColumnDescriptor> columns = file.schema().columns();
    fields =
        new NamedFields(
            columns.stream().map(ColumnDescriptor::name).toList(),
            columns.stream().map(column -> column.inZone(zone).type()).toList(),
            wanted,
            required);
    width = fields.read().size();
    List<Piece> all = new ArrayList<>();
    long rows = 0;
    for (ExternalFile each : file.sample().files()) {
      for (LiveSplit live : each.open()) {
        Split split = live.split();
        List<SplitColumn> read =
            fields.read().stream().map(at -> split.column(columns.get(at).id())).toList();
        for (int block = 0; block < split.blockCount(); block++) {
          if (block % BLOCKS_PER_PIECE == 0) {
            int to = Math.min(split.blockCount(), block + BLOCKS_PER_PIECE);
            all.add(new Piece(split, read, block, to, rows));
          }
          rows += split.rowCount(block);
        }
      }
    }
    pieces = all.iterator();
  }

  public List<DataType> types() {
    return fields.types();
  }

  public void readInto(RowSink sink, int threads) throws IOException {
    Turns.read(new Pieces(), sink, threads);
  }

  private final class Pieces implements Turns.Input {
    @Override
    public Turns.Hand newHand() {
      return new Hand();
    }

    @Override
    public long usualBytes() {
      return width * BYTES_PER_COLUMN;
    }

    @Override
    public boolean isExhausted() {
      return !pieces.hasNext();
    }
  }

  private final class Hand implements Turns.Hand {
    private final Scratch scratch = new Scratch();
    private final Scratch.Mark empty = scratch.mark();
    private @Nullable Piece claimed;

    @Override
    public boolean claim() {
      claimed = pieces.hasNext() ? pieces.next() : null;
      return claimed != null;
    }

    @Override
    public long neededBytes() {
      return width * BYTES_PER_COLUMN;
    }

    @Override
    public void parse(RowSink rows) {
      Piece piece = Objects.requireNonNull(claimed);
      long before = piece.rowsBefore();
      for (int block = piece.from(); block < piece.to(); block++) {
        List<Page> pages = new ArrayList<>();
        for (SplitColumn column : piece.columns()) {
          pages.add(column.page(block));
        }
        long first = before + 1;
        int size = piece.split().rowCount(block);
        rows.append(fields.complete(Batch.of(size, pages, scratch)), row -> "row " + (first + row));
        before += size;
        scratch.release(empty);
      }
    }
  }
}
