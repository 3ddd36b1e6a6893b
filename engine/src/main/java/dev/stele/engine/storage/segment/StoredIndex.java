package dev.stele.engine.storage.segment;

import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.ByteSource;
import dev.stele.engine.storage.index.IndexOutput;
import dev.stele.engine.storage.index.IndexPages;
import dev.stele.engine.vector.Scratch;
import java.io.IOException;
import java.util.function.BiFunction;

/**
 * The pages of one index of a segment. They lie end to end and uncompressed, so that a lookup costs
 * one small read, and are followed by the page that lists them:
 *
 * <pre>
 * for each page:
 *   int  its length and that of all before it
 *   int  its CRC32C
 * </pre>
 */
final class StoredIndex implements IndexPages {
  private static final int INTS_PER_PAGE = 2;

  private final SegmentBytes segment;
  private final int columnId;
  private final PageRef listPage;

  /** By page number, and then the list. */
  private final PageCache.Slots<Decoded> cached;

  private record PageList(ByteSource ints) implements Decoded {
    int end(int page) {
      return page < 0 ? 0 : ints.peekInt(INTS_PER_PAGE * page);
    }

    int checksum(int page) {
      return ints.peekInt(INTS_PER_PAGE * page + 1);
    }

    @Override
    public long retainedBytes() {
      return ints.retainedBytes();
    }
  }

  /** Writes the pages of one index. */
  static final class Writer implements IndexOutput {
    private final PageOutput output;
    private final ByteSink list = new ByteSink();
    private int end;

    Writer(PageOutput output) {
      this.output = output;
    }

    @Override
    public void add(ByteSink page) throws IOException {
      PageRef written = output.addUncompressed(page);
      end = Math.addExact(end, written.length());
      list.writeInt(end);
      list.writeInt(written.checksum());
    }

    PageRef finish() throws IOException {
      return output.addUncompressed(list);
    }
  }

  StoredIndex(SegmentBytes segment, int columnId, PageRef listPage, PageCache cache) {
    this.segment = segment;
    this.columnId = columnId;
    this.listPage = listPage;
    this.cached = cache.newSlots(count() + 1);
  }

  @Override
  public int count() {
    return listPage.length() / (INTS_PER_PAGE * Integer.BYTES);
  }

  @Override
  @SuppressWarnings("unchecked") // A page always has the same decoder.
  public <T extends Decoded> T read(int page, BiFunction<ByteSource, Scratch, T> decoder) {
    Decoded decoded = cached.get(page);
    if (decoded == null) {
      byte[] bytes = segment.read(SegmentBytes.Part.index(columnId), locate(page));
      decoded = decoder.apply(new ByteSource(bytes, 0), StoredColumn.SCRATCH.get());
      cached.put(page, decoded, decoded.retainedBytes());
    }
    return (T) decoded;
  }

  void evict() {
    cached.clear();
  }

  private PageRef locate(int page) {
    if (page == count()) {
      return listPage;
    }
    PageList list = read(count(), (in, _) -> new PageList(in));
    long start = listPage.offset() - list.end(count() - 1) + list.end(page - 1);
    return new PageRef(start, list.end(page) - list.end(page - 1), list.checksum(page));
  }
}
