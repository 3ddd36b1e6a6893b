package dev.stele.engine.storage.segment;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.function.cast.Casts;
import dev.stele.engine.source.ZoneMap;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The way from the type in which a column was stored to the one that it has now. ALTER allows only
 * changes that keep every value and their order, so bounds convert as values do.
 */
record Widening(DataType stored, DataType current) {
  /** Whether stored values, and so their hashes and their indexes, serve as they are. */
  boolean isFree() {
    return stored.sharesRepresentationWith(current);
  }

  boolean isPossible() {
    return isFree()
        || (stored.kind().isTemporal() && current.kind().isTemporal())
        || (stored.kind().isNumeric() && current.kind() == TypeKind.DECIMAL);
  }

  /** The type in which to read stored bounds. */
  DataType boundType() {
    return isFree() ? current : stored;
  }

  ZoneMap apply(ZoneMap map) {
    return isFree()
        ? map
        : new ZoneMap(apply(map.min()), apply(map.max()), map.hasNull(), map.hasValue());
  }

  Page apply(Page page, Scratch scratch) {
    if (isFree()) {
      return page;
    }
    Scratch.Mark mark = scratch.mark();
    try {
      VectorBuilder owned = VectorBuilder.of(current);
      owned.append(Casts.cast(page.read(scratch), stored, current, scratch));
      return Page.of(owned.build());
    } finally {
      scratch.release(mark);
    }
  }

  private @Nullable Literal apply(@Nullable Literal bound) {
    return bound == null ? null : Casts.castRounding(bound, current);
  }
}
