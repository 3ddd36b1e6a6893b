package dev.stele.catalogs;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.catalogs.file.DataFiles;
import dev.stele.catalogs.function.Outfile;
import dev.stele.catalogs.function.TableFunctions;
import dev.stele.catalogs.hive.HiveCatalog;
import dev.stele.catalogs.iceberg.IcebergCatalogs;
import dev.stele.catalogs.storage.Storage;
import dev.stele.catalogs.storage.StoredFolder;
import dev.stele.engine.LakeProvider;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.source.external.ExternalCatalog;
import dev.stele.engine.source.external.ExternalTable;
import dev.stele.engine.source.external.ExternalWrite;
import dev.stele.engine.source.external.FileFolder;
import dev.stele.engine.source.external.Lakes;
import dev.stele.engine.storage.segment.PageCache;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One node's catalogs and table functions, and the caches that they share. */
public final class LakeSources implements Lakes {
  private static final long CACHE_BYTES =
      Math.max(0, Long.getLong("stele.lake.cache.bytes", 10L << 30));

  private final PageCache pages;
  private final DataFiles files;
  private final IcebergCatalogs iceberg;

  /** The service by which the engine starts them. */
  public static final class Provider implements LakeProvider {
    @Override
    public Lakes start(PageCache pages, MemoryBudget memory, Path cacheFolder) {
      return new LakeSources(pages, memory, cacheFolder);
    }
  }

  private LakeSources(PageCache pages, MemoryBudget memory, Path cacheFolder) {
    this.pages = pages;
    this.files = new DataFiles(pages, cacheFolder, CACHE_BYTES);
    this.iceberg = new IcebergCatalogs(files, pages, memory);
  }

  @Override
  public ExternalCatalog catalog(String name, Map<String, String> properties) {

    return switch (properties.getOrDefault("type", "").toLowerCase(Locale.ROOT)) {
      case "iceberg" -> iceberg.open(name, properties);
      case "hms" ->
          new HiveCatalog(properties, files, pages, iceberg.inMetastore(name, properties));
      default ->
          throw new SteleException(
              ErrorCode.INVALID_DEFINITION, "The property 'type' must be 'iceberg' or 'hms'");
    };
  }

  @Override
  public ExternalTable function(String name, Map<String, String> arguments) {
    return new TableFunctions(files, pages).call(name, arguments);
  }

  @Override
  public ExternalTable file(Path path, String format) {
    return new TableFunctions(files.forOneReading(), pages).file(path, format);
  }

  @Override
  public ExternalWrite outfile(
      String path, String format, Map<String, String> properties, List<ColumnDescriptor> columns) {
    return new Outfile(path, format, properties, columns);
  }

  @Override
  public FileFolder folder(String location, Map<String, String> properties) {
    return new StoredFolder(Storage.of(properties), location);
  }

  @Override
  public void close() {}
}
