package dev.stele.engine.replication;

import dev.stele.engine.Engine;
import dev.stele.engine.TestEngine;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.storage.local.LocalCopies;
import java.util.ArrayList;
import java.util.List;

/** Compares what a node has on disk with what the metadata says that it holds. */
public final class LeftOvers {
  private LeftOvers() {}

  /** Each file, copy or lack of one that the metadata does not account for. */
  public static List<String> on(TestEngine node) {
    Engine engine = node.engine();
    long self = engine.peers().self();
    LocalCopies local = engine.store().local();
    Holders holders = engine.metadata().snapshot().holders();
    List<String> found = new ArrayList<>();
    local.fileIds().stream()
        .filter(id -> !local.usedFiles().contains(id))
        .forEach(id -> found.add("unused file " + local.files().describe(id)));
    local.segments().stream()
        .filter(segment -> !holders.of(segment).contains(self))
        .forEach(segment -> found.add("unlisted copy of " + segment));
    holders.segments().stream()
        .filter(segment -> holders.of(segment).contains(self) && !local.has(segment))
        .forEach(segment -> found.add("no copy of " + segment));
    local.inMissingFiles().forEach(segment -> found.add("no file for " + segment));
    return found;
  }
}
