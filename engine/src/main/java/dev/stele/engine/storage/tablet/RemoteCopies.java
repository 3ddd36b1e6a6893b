package dev.stele.engine.storage.tablet;

import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentCopy;
import java.util.function.Function;

/** The copies of segments that other nodes have. */
public interface RemoteCopies {
  /** Those of a store that has no peers. */
  RemoteCopies NONE =
      new RemoteCopies() {
        @Override
        public <T> T read(SegmentRef segment, Function<SegmentCopy, T> reader, SteleException own) {
          throw own;
        }

        @Override
        public boolean answers(long node) {
          return true;
        }
      };

  /** Whether a node, which may be this one, would serve its copies now. It asks the node. */
  boolean answers(long node);

  /**
   * Gives a reader one copy after another, until it succeeds.
   *
   * @param own why the segment could not be read on this node
   */
  <T> T read(SegmentRef segment, Function<SegmentCopy, T> reader, SteleException own);
}
