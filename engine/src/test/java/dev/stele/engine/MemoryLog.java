package dev.stele.engine;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.MetadataLog;
import dev.stele.engine.metadata.Node;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** A log that outlives the engines that use it, so that starting it again is a restart. */
public final class MemoryLog implements MetadataLog {
  private final List<byte[]> entries = new ArrayList<>();
  private byte[] checkpoint;
  private Machine machine;
  private boolean loseNextReply;

  @Override
  public synchronized void start(Machine newMachine) {
    machine = newMachine;
    try {
      if (checkpoint != null) {
        machine.restore(new ByteArrayInputStream(checkpoint));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    entries.forEach(machine::apply);
  }

  @Override
  public synchronized byte[] append(byte[] entry) {
    entries.add(entry);
    if (loseNextReply) {
      loseNextReply = false;
      throw new SteleException(ErrorCode.OUTCOME_UNKNOWN, "The log failed after writing");
    }
    return machine.apply(entry);
  }

  /** The next entry is stored, but is not applied until a restart, and its outcome is unknown. */
  public synchronized void loseNextReply() {
    loseNextReply = true;
  }

  /** Replaces the entries so far with the state that they lead to. */
  public synchronized void checkpoint() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    machine.save(out);
    checkpoint = out.toByteArray();
    entries.clear();
  }

  public synchronized int size() {
    return entries.size();
  }

  @Override
  public void sync() {}

  @Override
  public boolean isAlone() {
    return true;
  }

  @Override
  public OptionalLong leader() {
    return OptionalLong.of(Node.FOUNDER);
  }

  @Override
  public void close() {}
}
