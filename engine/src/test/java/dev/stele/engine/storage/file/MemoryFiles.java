package dev.stele.engine.storage.file;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Files in memory that can fail on demand, be damaged, and lose what was not synced. */
public final class MemoryFiles implements SegmentFiles {
  private final Map<Long, byte[]> contents = new HashMap<>();
  private final Map<Long, Integer> syncedLengths = new HashMap<>();
  private final Set<Long> listed = new HashSet<>();
  private int changes;
  private int failingChange = -1;
  private int syncs;
  private int reads;

  /** Fails the create, write or sync with this number, from 0. */
  public synchronized void failChange(int number) {
    failingChange = number;
  }

  public synchronized boolean hasFailed() {
    return changes > failingChange;
  }

  public synchronized int syncs() {
    return syncs;
  }

  public synchronized int reads() {
    return reads;
  }

  /** Keeps only what a power cut is sure to leave. */
  public synchronized void crash() {
    contents.keySet().retainAll(listed);
    contents.replaceAll((id, bytes) -> Arrays.copyOf(bytes, syncedLengths.getOrDefault(id, 0)));
  }

  public synchronized void edit(long fileId, UnaryOperator<byte[]> change) {
    contents.put(fileId, change.apply(contents.get(fileId)));
  }

  @Override
  public synchronized Output create(long fileId) throws IOException {
    change();
    contents.put(fileId, new byte[0]);
    return new Output() {
      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        append(fileId, bytes, start, length);
      }

      @Override
      public void sync() throws IOException {
        syncFile(fileId);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public synchronized long size(long fileId) {
    return contents.get(fileId).length;
  }

  @Override
  public synchronized void read(long fileId, long offset, byte[] target) throws IOException {
    reads++;
    byte[] bytes = contents.get(fileId);
    if (bytes == null) {
      throw new FileNotFoundException(describe(fileId));
    }
    if (offset + target.length > bytes.length) {
      throw new EOFException();
    }
    System.arraycopy(bytes, (int) offset, target, 0, target.length);
  }

  @Override
  public synchronized void syncFolder() throws IOException {
    change();
    listed.addAll(contents.keySet());
  }

  @Override
  public synchronized Set<Long> list() {
    return Set.copyOf(contents.keySet());
  }

  @Override
  public synchronized void delete(long fileId) {
    contents.remove(fileId);
  }

  @Override
  public String describe(long fileId) {
    return "file " + fileId;
  }

  @Override
  public void close() {}

  private synchronized void append(long fileId, byte[] bytes, int start, int length)
      throws IOException {
    change();
    byte[] old = contents.get(fileId);
    byte[] grown = Arrays.copyOf(old, old.length + length);
    System.arraycopy(bytes, start, grown, old.length, length);
    contents.put(fileId, grown);
  }

  private synchronized void syncFile(long fileId) throws IOException {
    change();
    syncs++;
    syncedLengths.put(fileId, contents.get(fileId).length);
  }

  private void change() throws IOException {
    if (changes++ == failingChange) {
      throw new IOException("No space left on device");
    }
  }
}
