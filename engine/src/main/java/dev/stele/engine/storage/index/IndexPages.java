package dev.stele.engine.storage.index;

import dev.stele.engine.storage.encoding.ByteSource;
import dev.stele.engine.vector.Scratch;
import java.util.function.BiFunction;

/** The stored pages of one index, checked and cached. Thread-safe. */
public interface IndexPages {
  /** A page in the form that is cached. It is immutable, and its fields are final. */
  interface Decoded {
    long retainedBytes();
  }

  int count();

  /** Finds a page in the cache, or reads it. A page must always be given the same decoder. */
  <T extends Decoded> T read(int page, BiFunction<ByteSource, Scratch, T> decoder);
}
