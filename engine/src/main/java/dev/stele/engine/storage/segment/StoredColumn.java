package dev.stele.engine.storage.segment;

import dev.stele.engine.source.ZoneMap;
import dev.stele.engine.storage.encoding.ByteSource;
import dev.stele.engine.storage.encoding.Lexicon;
import dev.stele.engine.storage.encoding.PageCodec;
import dev.stele.engine.storage.encoding.PageCompressor;
import dev.stele.engine.storage.encoding.UnknownEncodingException;
import dev.stele.engine.vector.PackedCodes;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import java.lang.ref.SoftReference;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column that a segment stores. Its part of the footer is:
 *
 * <pre>
 * for each block: the {@link PageRef} of its values, and its entry of {@link ZoneMaps}
 * unsigned  the number of NULLs
 * ref       the page with the {@link DistinctSketch}
 * byte      1 if a ref to the page with the {@link Lexicon} follows, otherwise 0
 * </pre>
 */
final class StoredColumn implements SegmentColumn {
  static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(Scratch::new);

  private final SegmentBytes.Part part;
  private final Widening widening;
  private final SegmentBytes segment;
  private final PageRef[] pages;
  private final ZoneMap[] zoneMaps;
  private final ZoneMap zoneMap;
  private final long nullCount;
  private final PageRef sketchPage;
  private final @Nullable PageRef lexiconPage;
  private final PageCache.Slots<Page> cached;

  /** Charges the cache for a dictionary while pages that hold it are in use. */
  private final PageCache.Slots<StringVector> cachedLexicon;

  /** Pages hold their dictionary strongly, so all that exist at one time share one object. */
  private SoftReference<@Nullable StringVector> lexicon = new SoftReference<>(null);

  StoredColumn(
      int columnId, Widening widening, ByteSource in, SegmentBytes segment, PageCache cache) {
    int blocks = segment.blockCount();
    this.part = SegmentBytes.Part.column(columnId);
    this.widening = widening;
    this.segment = segment;
    this.pages = new PageRef[blocks];
    this.zoneMaps = new ZoneMap[blocks];
    ZoneMap all = ZoneMap.EMPTY;
    for (int block = 0; block < blocks; block++) {
      pages[block] = PageRef.read(in);
      zoneMaps[block] = widening.apply(ZoneMaps.read(in, widening.boundType()));
      all = all.union(zoneMaps[block]);
    }
    this.zoneMap = all;
    this.nullCount = in.readUnsigned();
    this.sketchPage = PageRef.read(in);
    this.lexiconPage = in.readByte() == 0 ? null : PageRef.read(in);
    this.cached = cache.newSlots(blocks);
    this.cachedLexicon = cache.newSlots(1);
  }

  @Override
  public ZoneMap zoneMap() {
    return zoneMap;
  }

  @Override
  public ZoneMap zoneMap(int block) {
    return zoneMaps[block];
  }

  @Override
  public Page page(int block) {
    Page page = cached.get(block);
    if (page == null) {
      page = load(block);
    }
    if (page instanceof PackedCodes && cachedLexicon.get(0) == null) {
      StringVector entries = lexicon();
      cachedLexicon.put(0, entries, entries.retainedBytes());
    }
    return page;
  }

  @Override
  public long nullCount() {
    return nullCount;
  }

  @Override
  public DistinctSketch readSketch() {
    return decode(sketchPage, DistinctSketch::read);
  }

  @Override
  public void evict() {
    cached.clear();
    cachedLexicon.clear();
  }

  private Page load(int block) {
    int size = segment.rowCount(block);
    Scratch scratch = SCRATCH.get();
    Page stored = decode(pages[block], in -> PageCodec.read(in, size, this::lexicon, scratch));
    Page page = widening.apply(stored, scratch);
    cached.put(block, page, page.retainedBytes());
    return page;
  }

  private synchronized StringVector lexicon() {
    StringVector entries = lexicon.get();
    if (entries == null) {
      entries = decode(Objects.requireNonNull(lexiconPage), Lexicon::read);
      lexicon = new SoftReference<>(entries);
    }
    return entries;
  }

  private <T> T decode(PageRef page, Function<ByteSource, T> decoder) {
    byte[] stored = segment.read(part, page);
    try {
      return decoder.apply(PageCompressor.read(stored));
    } catch (UnknownEncodingException e) {
      throw segment.unsupported(part, page.offset(), e.getMessage());
    }
  }
}
