package dev.stele.engine.source.external;

import java.util.Map;

/**
 * A folder on disk, HDFS or S3, of files that are written once. Names are relative to it. Every
 * failure is an IO_ERROR that names the location. Thread-safe.
 */
public interface FileFolder {
  /** A file that appears, whole and durable, only when it is finished. For one thread. */
  interface Output extends AutoCloseable {
    void write(byte[] bytes, int from, int length);

    /** Fails if another has taken its name meanwhile. */
    void finish();

    @Override
    void close();
  }

  /** The size of each file in a subfolder, by its name there; none if there is no such folder. */
  Map<String, Long> sizes(String subfolder);

  /** Fills the array from a position in a file. */
  void read(String name, long position, byte[] target);

  /** Fails if the file exists. */
  Output create(String name);

  void delete(String name);

  /** Where a file is, for messages. */
  String locate(String name);
}
