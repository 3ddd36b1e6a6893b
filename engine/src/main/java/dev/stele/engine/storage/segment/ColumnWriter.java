package dev.stele.engine.storage.segment;

import dev.stele.api.type.DataType;
import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.Lexicon;
import dev.stele.engine.storage.encoding.PageCodec;
import dev.stele.engine.storage.encoding.PageCompressor;
import dev.stele.engine.storage.encoding.Symbols;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the pages of one column of one segment; {@link StoredColumn} specifies the result. */
final class ColumnWriter {
  private final Vector values;
  private final DataType type;
  private final PageOutput output;
  private final Scratch scratch;
  private final @Nullable Symbols symbols;
  private final PageCompressor compressor;
  private final DistinctSketch sketch = new DistinctSketch();
  private final ByteSink directory = new ByteSink();
  private long nullCount;

  /** A writer of a vector that {@link ColumnAssembler} made. */
  ColumnWriter(
      Vector values, DataType type, PageCompressor compressor, PageOutput output, Scratch scratch) {
    this.compressor = compressor;
    this.values = values;
    this.type = type;
    this.output = output;
    this.scratch = scratch;
    this.symbols = values instanceof StringVector text ? Symbols.choose(text) : null;
  }

  /** Writes the rows in this order, and returns the column's part of the footer. */
  ByteSink write(int[] order) throws IOException {
    Scratch.Mark mark = scratch.mark();
    for (int from = 0; from < order.length; from += Batch.MAX_ROWS) {
      int size = Math.min(Batch.MAX_ROWS, order.length - from);
      int[] rows = scratch.ints();
      System.arraycopy(order, from, rows, 0, size);
      writeBlock(rows, size);
      scratch.release(mark);
    }
    StringVector lexicon = symbols == null ? null : symbols.lexicon();
    if (values instanceof DictionaryVector coded) {
      lexicon = coded.dictionary();
      for (int from = 0;
          nullCount < order.length && from < lexicon.size();
          from += Batch.MAX_ROWS) {
        int count = Math.min(Batch.MAX_ROWS, lexicon.size() - from);
        sketch.add(Batch.slicing(List.of(lexicon), from, count, scratch).column(0), scratch);
        scratch.release(mark);
      }
    }
    directory.writeUnsigned(nullCount);
    sketch.write(output.beginPage());
    output.endPage(new PageCompressor()).write(directory);
    directory.writeByte(lexicon == null ? 0 : 1);
    if (lexicon != null) {
      Lexicon.write(lexicon, output.beginPage());
      output.endPage(new PageCompressor()).write(directory);
    }
    return directory;
  }

  private void writeBlock(int[] rows, int size) throws IOException {
    boolean[] mask = scratch.booleans();
    int nulls = findNulls(rows, size, mask);
    if (nulls > 0 && !(values instanceof StringVector)) {
      fillNulls(rows, size, mask);
    }
    Vector block = tighten(values.gather(rows, size, scratch).with(size, nulls > 0 ? mask : null));
    nullCount += nulls;
    if (!(block instanceof DictionaryVector)) {
      sketch.add(block, scratch);
    }
    PageCodec.write(block, symbols, output.beginPage(), scratch);
    output.endPage(compressor).write(directory);
    ZoneMaps.write(nulls == size ? ZoneMaps.ONLY_NULLS : ZoneMaps.of(block, type), directory);
  }

  private int findNulls(int[] rows, int size, boolean[] mask) {
    boolean[] nulls = values.nulls();
    int count = 0;
    for (int i = 0; nulls != null && i < size; i++) {
      mask[i] = nulls[rows[i]];
      count += mask[i] ? 1 : 0;
    }
    return count;
  }

  /** Makes each NULL row repeat a neighbour's value, which widens no bound and breaks no run. */
  private static void fillNulls(int[] rows, int size, boolean[] mask) {
    int first = 0;
    while (first < size - 1 && mask[first]) {
      first++;
    }
    int filler = rows[first];
    for (int i = 0; i < size; i++) {
      filler = mask[i] ? filler : rows[i];
      rows[i] = filler;
    }
  }

  private static Vector tighten(Vector block) {
    return switch (block) {
      case LongVector longs -> LongVector.of(longs.size(), longs.values(), longs.nulls());
      case Int128Vector wide -> wide.narrow();
      default -> block;
    };
  }
}
