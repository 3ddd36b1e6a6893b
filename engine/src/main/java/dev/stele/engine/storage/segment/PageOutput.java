package dev.stele.engine.storage.segment;

import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.PageCompressor;
import dev.stele.engine.storage.file.SegmentFiles;
import java.io.IOException;
import java.util.function.Consumer;

/** Appends the pages and footers of successive segments to a file, in large writes. */
final class PageOutput {
  private static final int BUFFER_BYTES = 256 << 10;

  private final SegmentFiles.Output file;
  private final ByteSink page = new ByteSink();
  private final ByteSink buffer = new ByteSink();
  private long flushed;
  private long segmentStart;

  PageOutput(SegmentFiles.Output file) {
    this.file = file;
  }

  /** Where in the file the next byte goes. */
  long position() {
    return flushed + buffer.size();
  }

  /** An empty sink for the content of the next page. */
  ByteSink beginPage() {
    page.clear();
    return page;
  }

  PageRef endPage(PageCompressor compressor) throws IOException {
    return append(out -> compressor.write(page, out));
  }

  /** Appends exactly these bytes as a page. */
  PageRef addUncompressed(ByteSink content) throws IOException {
    return append(out -> out.writeBytes(content.array(), 0, content.size()));
  }

  void endSegment(ByteSink footer) {
    buffer.writeBytes(footer.array(), 0, footer.size());
    segmentStart = position();
  }

  void flush() throws IOException {
    file.write(buffer.array(), 0, buffer.size());
    flushed += buffer.size();
    buffer.clear();
  }

  private PageRef append(Consumer<ByteSink> writer) throws IOException {
    if (buffer.size() >= BUFFER_BYTES) {
      flush();
    }
    long offset = position() - segmentStart;
    int start = buffer.size();
    writer.accept(buffer);
    int length = buffer.size() - start;
    return new PageRef(offset, length, PageRef.checksum(buffer.array(), start, length));
  }
}
