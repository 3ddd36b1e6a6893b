package dev.stele.server;

import dev.stele.engine.DataFolders;
import dev.stele.engine.Engine;
import dev.stele.engine.NodeParts;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.server.raft.RatisLog;
import java.time.Clock;
import java.time.ZoneId;

/** Sizes an engine to this JVM, for a server or for a command that runs embedded. */
public final class LocalEngine {
  public static final String ROOT_USER = "root";

  /** The engine's page cache takes a share too. The rest is for buffers and short-lived objects. */
  private static final int WORK_PERCENT = 30;

  private LocalEngine() {}

  public static Engine open(DataFolders folders, String rootPassword) {
    long percent = Runtime.getRuntime().maxMemory() / 100;
    Engine engine =
        new Engine(
            folders,
            NodeParts.embedded(new RatisLog(folders.main()), Clock.system(ZoneId.systemDefault())),
            new MemoryBudget(percent * WORK_PERCENT),
            threads(),
            rootPassword);
    engine.background().start();
    return engine;
  }

  /** How many threads one query or one load may keep busy. */
  public static int threads() {
    return Runtime.getRuntime().availableProcessors();
  }
}
