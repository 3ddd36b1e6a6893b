package dev.stele.server.fault;

import dev.stele.engine.metadata.MetadataLog;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** A node's log, with an event before and after each of its own entries, which it may rewrite. */
record TrappedLog(MetadataLog log, Life life, UnaryOperator<byte[]> rewrite)
    implements MetadataLog {

  @Override
  public byte[] append(byte[] entry) {
    life.reach(new Event.Appending(entry));
    life.proceeds();
    byte[] reply = log.append(rewrite.apply(entry));
    life.reach(new Event.Appended(entry));
    return reply;
  }

  @Override
  public void start(MetadataLog.Machine machine) {
    log.start(machine);
  }

  @Override
  public void sync() {
    log.sync();
  }

  @Override
  public boolean isAlone() {
    return log.isAlone();
  }

  @Override
  public OptionalLong leader() {
    return log.leader();
  }

  @Override
  public void close() {
    log.close();
  }
}
