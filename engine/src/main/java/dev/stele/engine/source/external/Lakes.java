package dev.stele.engine.source.external;

import dev.stele.api.table.ColumnDescriptor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A node's way to everything that lies outside Stele. Thread-safe. */
public interface Lakes extends AutoCloseable {
  /**
   * Opens a catalog, and connects to nothing yet. Fails with INVALID_DEFINITION if the properties
   * describe none.
   */
  ExternalCatalog catalog(String name, Map<String, String> properties);

  /**
   * The table that a call such as {@code local("file_path" = "...")} stands for. Fails with
   * FUNCTION_NOT_FOUND if there is no such function.
   *
   * @param name in lower case
   */
  ExternalTable function(String name, Map<String, String> arguments);

  /**
   * One file on this node's disks.
   *
   * @param format parquet or orc
   */
  ExternalTable file(Path path, String format);

  /**
   * Begins the file of a SELECT ... INTO OUTFILE.
   *
   * @param format in lower case; empty if none was named
   */
  ExternalWrite outfile(
      String path, String format, Map<String, String> properties, List<ColumnDescriptor> columns);

  /** A folder, which need not exist yet. The properties say how to reach its storage. */
  FileFolder folder(String location, Map<String, String> properties);

  @Override
  void close();
}
