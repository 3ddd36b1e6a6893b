package dev.stele.engine.storage.local;

import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentCopy;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.file.Tier;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Copies segments into one new file, with one sync. Nothing changes until {@link #install}, and
 * closing without that removes the file. Not thread-safe.
 */
public final class PackWriter implements Closeable {
  private static final int BUFFER_BYTES = 32 << 10;

  private final LocalCopies local;
  private final long fileId;
  private final long generation;
  private final SegmentFiles.Output file;
  private final OutputStream out;
  private final Map<SegmentRef, Long> positions = new HashMap<>();
  private long bytes;

  public PackWriter(LocalCopies local, Tier tier) throws IOException {
    this.local = local;
    this.fileId = FileIds.newPack(tier);
    this.generation = local.nextGeneration();
    try {
      this.file = local.files().create(fileId);
    } catch (IOException e) {
      local.discard(fileId);
      throw e;
    }
    this.out = new BufferedOutputStream(new Sink(), BUFFER_BYTES);
  }

  /**
   * Appends a segment, and returns its position. After IO_ERROR or CORRUPT_DATA, which blame the
   * copy, the pack may go on. An {@link UncheckedIOException} is the pack's own, and ends it.
   */
  public long add(SegmentRef segment, SegmentCopy copy) {
    long position = bytes;
    WholeSegment.read(segment, copy, this::write);
    positions.put(segment, position);
    return position;
  }

  /**
   * Makes the segments durable, and then reads them from here. The caller must have pinned them.
   */
  public void install() throws IOException {
    if (!positions.isEmpty()) {
      out.write(new PackIndex(generation, positions).bytes());
      out.flush();
      file.sync();
      local.files().syncFolder();
      local.install(fileId, bytes, positions);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      file.close();
    } finally {
      local.discard(fileId);
    }
  }

  private void write(byte[] piece) {
    try {
      out.write(piece);
      bytes += piece.length;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class Sink extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] source, int start, int length) throws IOException {
      file.write(source, start, length);
    }
  }
}
