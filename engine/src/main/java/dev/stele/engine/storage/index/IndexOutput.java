package dev.stele.engine.storage.index;

import dev.stele.engine.storage.encoding.ByteSink;
import java.io.IOException;

/** Takes the pages of one index, which are numbered from 0 as they come. */
public interface IndexOutput {
  void add(ByteSink page) throws IOException;
}
