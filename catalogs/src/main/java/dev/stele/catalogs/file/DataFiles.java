package dev.stele.catalogs.file;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stele.catalogs.column.Field;
import dev.stele.catalogs.column.FileFormat;
import dev.stele.catalogs.column.FormatFile;
import dev.stele.catalogs.orc.OrcStripes;
import dev.stele.catalogs.parquet.ParquetFile;
import dev.stele.catalogs.storage.FileBytes;
import dev.stele.catalogs.storage.LocalCache;
import dev.stele.catalogs.storage.Storage;
import dev.stele.catalogs.storage.StoredFile;
import dev.stele.catalogs.text.CsvText;
import dev.stele.catalogs.text.HiveText;
import dev.stele.catalogs.text.TextBytes;
import dev.stele.engine.source.Split;
import dev.stele.engine.storage.segment.PageCache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** Opens data files as splits. A node has one, which all its catalogs share. Thread-safe. */
public final class DataFiles {
  private static final int HEAP_PER_FOOTER_BYTE = 16;

  /** What a block of a column takes for its zone map and its place in the page cache. */
  private static final int BYTES_PER_BLOCK = 32;

  private final PageCache pages;
  private final LocalCache localCache;
  private final Cache<Key, OpenFile> footers =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_PER_FOOTER_BYTE)
          .weigher((Key _, OpenFile file) -> weight(file))
          .build();

  /**
   * A file as it is read.
   *
   * @param fields those of a text file, which has none of its own
   */
  private record Key(String storage, StoredFile file, FileFormat format, List<Field> fields) {}

  /**
   * Keeps decoded pages in the node's page cache.
   *
   * @param cacheFolder for copies of remote data; emptied at first use
   * @param cacheBytes the most that they may take
   */
  public DataFiles(PageCache pages, Path cacheFolder, long cacheBytes) {
    this(pages, new LocalCache(cacheFolder, cacheBytes));
  }

  private DataFiles(PageCache pages, LocalCache localCache) {
    this.pages = pages;
    this.localCache = localCache;
  }

  /** One for a file that is read once, whose pages must not push out those that queries use. */
  public DataFiles forOneReading() {
    return new DataFiles(new PageCache(0), localCache);
  }

  /**
   * Reads a file's footer, or finds it in the cache. Every block but the last has a full batch of
   * rows, so the row at position p of the file is row {@code p % Batch.MAX_ROWS} of block {@code p
   * / Batch.MAX_ROWS}. A column whose type in the file cannot become the wanted one fails when it
   * is first used.
   */
  public Split open(Storage storage, StoredFile file, FileFormat format, FileColumns columns) {
    boolean text = format instanceof FileFormat.Csv || format instanceof FileFormat.HiveText;
    List<Field> fields = text ? List.copyOf(columns.fields().values()) : List.of();
    return new FileSplit(open(storage, file, format, fields), columns);
  }

  /** What a Parquet or ORC file says of itself, or what a CSV file's values suggest. */
  public FormatFile describe(Storage storage, StoredFile file, FileFormat format) {
    return open(storage, file, format, List.of()).format();
  }

  private OpenFile open(Storage storage, StoredFile file, FileFormat format, List<Field> fields) {
    Key key = new Key(storage.identity(), file, format, fields);
    OpenFile known = footers.getIfPresent(key);
    if (known != null) {
      return known;
    }
    // Reading may take long, and the cache would hold a lock that other files need too.
    FormatFile read = Failures.naming(file.location(), () -> read(storage, key));
    return footers.get(key, _ -> new OpenFile(file.location(), read, pages));
  }

  private FormatFile read(Storage storage, Key key) {
    StoredFile file = key.file();
    FileBytes bytes = localCache.open(storage, file);
    try {
      return switch (key.format()) {
        case FileFormat.Parquet parquet -> new ParquetFile(bytes, file.size(), parquet);
        case FileFormat.Orc _ -> new OrcStripes(bytes, file.size());
        case FileFormat.HiveText text ->
            HiveText.open(TextBytes.of(file, bytes, localCache), text, key.fields());
        case FileFormat.Csv csv ->
            CsvText.open(TextBytes.of(file, bytes, localCache), csv, key.fields());
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int weight(OpenFile file) {
    long blocks = (long) file.blocks().count() * file.format().fields().size();
    return Math.clamp(
        file.format().retainedBytes() + blocks * BYTES_PER_BLOCK, 0, Integer.MAX_VALUE);
  }
}
