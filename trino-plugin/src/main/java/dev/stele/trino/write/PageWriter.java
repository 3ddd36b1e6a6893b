package dev.stele.trino.write;

import dev.stele.api.Json;
import dev.stele.api.type.TypeKind;
import dev.stele.client.AttemptStream;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.Page;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes pages to an attempt, which it opens for the first row. Used by one thread at a time, but
 * any may abort it.
 */
final class PageWriter {
  private final Supplier<AttemptStream> opening;
  private final List<TypeKind> kinds;
  private final BlockEncoder encoder = new BlockEncoder();
  private volatile @Nullable AttemptStream attempt;
  private volatile boolean aborted;
  private long bytes;

  PageWriter(Supplier<AttemptStream> opening, List<TypeKind> kinds) {
    this.opening = opening;
    this.kinds = kinds;
  }

  /** Blocks while Stele is behind. Returns how many bytes all pages so far have had. */
  long append(Page page) {
    if (page.getPositionCount() > 0) {
      open()
          .appendColumns(
              batch -> {
                for (int i = 0; i < kinds.size(); i++) {
                  encoder.append(page.getBlock(i), kinds.get(i), batch.column(i));
                }
              });
      bytes += page.getSizeInBytes();
    }
    return bytes;
  }

  /** Makes the rows durable, and gives the fragment that names them, if there were any. */
  Stream<Slice> finish() {
    try (AttemptStream written = attempt) {
      return written == null
          ? Stream.empty()
          : Stream.of(Slices.wrappedBuffer(Json.write(written.finish())));
    }
  }

  void abort() {
    aborted = true;
    AttemptStream written = attempt;
    if (written != null) {
      written.close();
    }
  }

  private AttemptStream open() {
    AttemptStream stream = attempt;
    if (stream == null) {
      stream = opening.get();
      attempt = stream;
      if (aborted) {
        stream.close();
      }
    }
    return stream;
  }
}
