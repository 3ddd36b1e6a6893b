package dev.stele.engine.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How transactions ended, by label and by id. Entries are kept by age and never by count, and a
 * later one hides an earlier one of the same name. Not thread-safe, but it may be read while it is
 * saved.
 *
 * <p>No entry has a time, because no node's clock is trusted to tell it. The log says now and then
 * how long the cluster has run, and that marks the age of the entries made since it last did.
 *
 * <pre>
 * labels = age:i64  count:i32  (entriesBefore:i64  age:i64)*  count:i64  entry*
 * </pre>
 *
 * <p>Numbers are big-endian. {@link LabelBlock} gives the layout of an entry.
 */
final class Labels {
  private static final long RETENTION_MILLIS = Duration.ofDays(3).toMillis();

  /** No database has this id, so the name of a transaction is never that of a label. */
  private static final long BY_ID = -1;

  private final Path scratch;
  private final MessageDigest sha256 = sha256();
  private final Deque<LabelBlock> blocks = new ArrayDeque<>();
  private final Deque<Mark> marks = new ArrayDeque<>();
  private long age;

  /** Entries are numbered as they come. These are the first that is kept, and the next. */
  private long first;

  private long next;

  /** The entries numbered below {@code end} were all there at this age. */
  private record Mark(long end, long age) {}

  /** No labels. Once there are many, they go to nameless files in the folder. */
  Labels(Path scratch) {
    this.scratch = scratch;
  }

  Optional<Standing> find(Transaction.Key label) {
    return find(digest(label));
  }

  Optional<Standing> find(long transactionId) {
    return find(digest(transactionId));
  }

  void add(Transaction.Key label, Standing ended) {
    blockWithRoom(next - first).add(digest(label), ended);
    next++;
  }

  /** Keeps the standing under its transaction's id. */
  void add(Standing ended) {
    blockWithRoom(next - first).add(digest(ended.transactionId()), ended);
    next++;
  }

  /** Empty while there is nothing to age. */
  OptionalLong age() {
    return first == next ? OptionalLong.empty() : OptionalLong.of(age);
  }

  /** Moves on to this age, unless it has passed. */
  void age(long millis) {
    if (millis <= age) {
      return;
    }
    age = millis;
    if (next > (marks.isEmpty() ? first : marks.getLast().end())) {
      marks.addLast(new Mark(next, age));
    }
    while (!marks.isEmpty() && age - marks.getFirst().age() >= RETENTION_MILLIS) {
      first = marks.removeFirst().end();
    }
    while (!blocks.isEmpty() && blocks.getFirst().end() <= first) {
      blocks.removeFirst();
    }
  }

  void save(DataOutputStream out) throws IOException {
    out.writeLong(age);
    out.writeInt(marks.size());
    for (Mark mark : marks) {
      out.writeLong(mark.end() - first);
      out.writeLong(mark.age());
    }
    out.writeLong(next - first);
    for (LabelBlock block : blocks) {
      block.save(first, out);
    }
  }

  static Labels restore(DataInputStream in, Path scratch) throws IOException {
    Labels labels = new Labels(scratch);
    labels.age = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      labels.marks.addLast(new Mark(in.readLong(), in.readLong()));
    }
    long count = in.readLong();
    while (labels.next < count) {
      labels.next += labels.blockWithRoom(count).restore(in, count - labels.next);
    }
    return labels;
  }

  private Optional<Standing> find(LabelBlock.Digest name) {
    for (LabelBlock block : blocks.reversed()) {
      Standing found = block.find(name, first);
      if (found != null) {
        return Optional.of(found);
      }
    }
    return Optional.empty();
  }

  /** A new block is about as large as all the others, so that a search has few to visit. */
  private LabelBlock blockWithRoom(long capacity) {
    if (blocks.isEmpty() || blocks.getLast().isFull()) {
      blocks.addLast(new LabelBlock(next, capacity, scratch));
    }
    return blocks.getLast();
  }

  private LabelBlock.Digest digest(Transaction.Key label) {
    sha256.update(ByteBuffer.allocate(Long.BYTES).putLong(label.databaseId()).array());
    ByteBuffer digest = ByteBuffer.wrap(sha256.digest(label.label().getBytes(UTF_8)));
    return new LabelBlock.Digest(digest.getLong(), digest.getLong());
  }

  private LabelBlock.Digest digest(long transactionId) {
    return digest(new Transaction.Key(BY_ID, Long.toString(transactionId)));
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
