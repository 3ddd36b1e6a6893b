package dev.stele.engine.metadata;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Consecutive entries of the {@link Labels}, and a hash index of them. A large block is a mapped
 * file with no name, which the system may page out and which no crash leaves behind.
 *
 * <pre>
 * block = entry[capacity]  slot[2 * capacity]
 * entry = digest:16  transactionId:i64  tableId:i64  phase:i32  attemptsHash:i32  rows:i64
 * slot  = 11 bits of the digest, and then 21 for the entry's position plus one; 0 if it is free
 * </pre>
 *
 * <p>The digest is the first half of the SHA-256 of the database's id, as an i64, and the label.
 * With its bits in the slot, a search for a new label hardly ever touches an entry.
 */
final class LabelBlock {
  private static final Logger LOG = LoggerFactory.getLogger(LabelBlock.class);
  private static final List<Standing.Phase> PHASES = List.of(Standing.Phase.values());

  private static final int ENTRY_BYTES = 48;
  private static final int MIN_ENTRIES = 1 << 10;
  private static final int MAX_HEAP_ENTRIES = 1 << 13;
  private static final int MAX_ENTRIES = 1 << 20;
  private static final int POSITION_MASK = 2 * MAX_ENTRIES - 1;
  private static final int CHUNK_ENTRIES = 1 << 11;

  private final long start;
  private final int capacity;
  private final ByteBuffer bytes;
  private int size;

  /** What an entry is found by. */
  record Digest(long high, long low) {}

  /** An empty block for about so many entries, of which the first has the number {@code start}. */
  LabelBlock(long start, long entries, Path scratch) {
    this.start = start;
    this.capacity = Integer.highestOneBit(2 * Math.clamp(entries, MIN_ENTRIES, MAX_ENTRIES) - 1);
    int length = capacity * (ENTRY_BYTES + 2 * Integer.BYTES);
    this.bytes = capacity <= MAX_HEAP_ENTRIES ? ByteBuffer.allocate(length) : map(length, scratch);
  }

  /** The number after that of the last entry. */
  long end() {
    return start + size;
  }

  boolean isFull() {
    return size == capacity;
  }

  /** The last entry with this digest, unless its number is below {@code first}. */
  @Nullable Standing find(Digest name, long first) {
    int position = (bytes.getInt(slotOf(name.high(), name.low())) & POSITION_MASK) - 1;
    if (position < 0 || start + position < first) {
      return null;
    }
    int at = position * ENTRY_BYTES;
    return new Standing(
        bytes.getLong(at + 16),
        bytes.getLong(at + 24),
        PHASES.get(bytes.getInt(at + 32)),
        bytes.getInt(at + 36),
        bytes.getLong(at + 40));
  }

  @SuppressWarnings("EnumOrdinal") // The positions are the stored format.
  void add(Digest name, Standing standing) {
    bytes
        .slice(size * ENTRY_BYTES, ENTRY_BYTES)
        .putLong(name.high())
        .putLong(name.low())
        .putLong(standing.transactionId())
        .putLong(standing.tableId())
        .putInt(standing.phase().ordinal())
        .putInt(standing.attemptsHash())
        .putLong(standing.rows());
    indexNext();
  }

  /** Writes the entries whose numbers are at least {@code first}. */
  void save(long first, OutputStream out) throws IOException {
    byte[] chunk = new byte[CHUNK_ENTRIES * ENTRY_BYTES];
    for (int from = Math.clamp(first - start, 0, size); from < size; from += CHUNK_ENTRIES) {
      int length = Math.min(CHUNK_ENTRIES, size - from) * ENTRY_BYTES;
      bytes.get(from * ENTRY_BYTES, chunk, 0, length);
      out.write(chunk, 0, length);
    }
  }

  /** Fills an empty block with up to so many saved entries, and returns how many it took. */
  int restore(DataInputStream in, long most) throws IOException {
    int count = (int) Math.min(most, capacity);
    byte[] chunk = new byte[CHUNK_ENTRIES * ENTRY_BYTES];
    while (size < count) {
      int entries = Math.min(CHUNK_ENTRIES, count - size);
      in.readFully(chunk, 0, entries * ENTRY_BYTES);
      bytes.put(size * ENTRY_BYTES, chunk, 0, entries * ENTRY_BYTES);
      for (int i = 0; i < entries; i++) {
        indexNext();
      }
    }
    return count;
  }

  private void indexNext() {
    long high = bytes.getLong(size * ENTRY_BYTES);
    long low = bytes.getLong(size * ENTRY_BYTES + Long.BYTES);
    bytes.putInt(slotOf(high, low), tag(low) | ++size);
  }

  /** The offset of the slot that has this digest, or else of the free one that would take it. */
  private int slotOf(long high, long low) {
    for (int probe = (int) high; ; probe++) {
      int offset = capacity * ENTRY_BYTES + (probe & (2 * capacity - 1)) * Integer.BYTES;
      int slot = bytes.getInt(offset);
      int at = ((slot & POSITION_MASK) - 1) * ENTRY_BYTES;
      if (slot == 0
          || (tag(slot) == tag(low)
              && bytes.getLong(at) == high
              && bytes.getLong(at + Long.BYTES) == low)) {
        return offset;
      }
    }
  }

  private static int tag(long bits) {
    return (int) bits & ~POSITION_MASK;
  }

  private static ByteBuffer map(int length, Path folder) {
    Path file = folder.resolve("labels-" + UUID.randomUUID());
    try (FileChannel channel = FileChannel.open(file, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE)) {
      // Taking the space now means that a full disk cannot fault a later store to the mapping.
      ByteBuffer zeros = ByteBuffer.allocate(1 << 16);
      for (int written = 0; written < length; ) {
        written += channel.write(zeros.clear());
      }
      return channel.map(FileChannel.MapMode.READ_WRITE, 0, length);
    } catch (IOException e) {
      // The log has taken the command, so this node cannot refuse it.
      LOG.warn("Keeping {} bytes of labels on the heap, since {} failed", length, file, e);
      return ByteBuffer.allocate(length);
    }
  }
}
