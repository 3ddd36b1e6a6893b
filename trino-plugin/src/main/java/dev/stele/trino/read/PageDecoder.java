package dev.stele.trino.read;

import dev.stele.api.expression.Variable;
import dev.stele.client.arrow.RowBatch;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import java.util.List;

/** Turns one stream's batches into pages. Not thread-safe. */
final class PageDecoder {
  private final List<BlockDecoder> decoders;
  private final int[] channels;

  /** Each wanted column is one of those that are read, and may be wanted more than once. */
  PageDecoder(List<Variable> read, List<Variable> wanted) {
    decoders = read.stream().map(BlockDecoder::new).toList();
    channels = wanted.stream().mapToInt(read::indexOf).toArray();
  }

  Page decode(RowBatch batch) {
    Block[] blocks = new Block[decoders.size()];
    for (int i = 0; i < blocks.length; i++) {
      blocks[i] = decoders.get(i).decode(batch.column(i), batch.rowCount());
    }
    return new Page(batch.rowCount(), blocks).getColumns(channels);
  }

  long retainedBytes() {
    return decoders.stream().mapToLong(BlockDecoder::retainedBytes).sum();
  }
}
