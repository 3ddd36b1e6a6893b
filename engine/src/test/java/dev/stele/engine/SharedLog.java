package dev.stele.engine;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.MetadataLog;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * One log for the nodes of a {@link TestCluster}. It needs no majority: any node that the network
 * reaches can use it, and the first of those leads. A node applies others' entries as late as it
 * may, so code that forgets to sync reads stale metadata.
 */
public final class SharedLog {
  private final MemoryNetwork network;
  private final List<byte[]> entries = new ArrayList<>();
  private final Map<Long, Member> members = new ConcurrentSkipListMap<>();
  private byte[] checkpoint;
  private int checkpointed;
  private volatile Tap tap = (_, _) -> Fate.APPLIED;

  /** What becomes of an append. */
  public enum Fate {
    APPLIED,
    /** It fails with UNAVAILABLE. */
    REFUSED,
    /** It is stored, and fails with OUTCOME_UNKNOWN. */
    REPLY_LOST,
    /** It is not stored, and fails with OUTCOME_UNKNOWN. */
    REQUEST_LOST
  }

  /** Sees each entry before it is stored, on the appending thread, which it may block. */
  public interface Tap {
    Fate fate(long node, byte[] entry);
  }

  SharedLog(MemoryNetwork network) {
    this.network = network;
  }

  public void tap(Tap newTap) {
    tap = newTap;
  }

  /** How many entries have ever been stored. */
  public synchronized int size() {
    return entries.size();
  }

  /** Brings every node that the network reaches up to date. */
  public void catchUp() {
    members.values().stream().filter(Member::isReachable).forEach(Member::catchUp);
  }

  /** Saves a node's state. Whoever lags behind it then restores that in place of the entries. */
  public void checkpoint(long node) {
    members.get(node).save();
  }

  MetadataLog of(long node) {
    return new Member(node);
  }

  private final class Member implements MetadataLog {
    private final long id;
    private Machine machine;
    private int applied;
    private volatile boolean closed;

    Member(long id) {
      this.id = id;
    }

    @Override
    public void start(Machine started) {
      machine = started;
      catchUp();
      members.put(id, this);
    }

    @Override
    public byte[] append(byte[] entry) {
      Fate fate = tap.fate(id, entry);
      requireLeader(fate != Fate.REFUSED);
      synchronized (this) {
        int index;
        synchronized (SharedLog.this) {
          if (fate != Fate.REQUEST_LOST) {
            entries.add(entry);
          }
          index = entries.size();
        }
        if (fate != Fate.APPLIED) {
          throw new SteleException(ErrorCode.OUTCOME_UNKNOWN, "The log did not answer.");
        }
        applyUpTo(index - 1);
        applied = index;
        return machine.apply(entry);
      }
    }

    @Override
    public void sync() {
      requireLeader(true);
      catchUp();
    }

    @Override
    public boolean isAlone() {
      return false;
    }

    @Override
    public OptionalLong leader() {
      return members.values().stream()
          .filter(member -> isReachable() && member.isReachable())
          .mapToLong(member -> member.id)
          .findFirst();
    }

    @Override
    public synchronized void close() {
      closed = true;
      members.remove(id, this);
    }

    boolean isReachable() {
      return !closed && network.isReachable(id);
    }

    synchronized void catchUp() {
      if (!closed) {
        applyUpTo(size());
      }
    }

    synchronized void save() {
      catchUp();
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      try {
        machine.save(out);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      synchronized (SharedLog.this) {
        checkpoint = out.toByteArray();
        checkpointed = applied;
      }
    }

    private void applyUpTo(int end) {
      byte[] state;
      List<byte[]> due;
      synchronized (SharedLog.this) {
        state = applied < checkpointed && checkpointed <= end ? checkpoint : null;
        due = List.copyOf(entries.subList(state == null ? applied : checkpointed, end));
      }
      try {
        if (state != null) {
          machine.restore(new ByteArrayInputStream(state));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      due.forEach(machine::apply);
      applied = end;
    }

    private void requireLeader(boolean answers) {
      if (!answers || !isReachable()) {
        throw new SteleException(ErrorCode.UNAVAILABLE, "Node " + id + " reaches no leader.");
      }
    }
  }
}
