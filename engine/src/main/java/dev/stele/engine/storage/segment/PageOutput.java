package dev.stele.engine.storage.segment;

import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.PageCompressor;
import dev.stele.engine.storage.file.SegmentFiles;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/** Appends the pages and footers of successive segments to a file, in large writes. */
final class PageOutput {
  private static final int BUFFER_BYTES = 256 << 10;

  private final SegmentFiles.Output file;
  private final ByteSink page = new ByteSink();
  private final ByteSink buffer = new ByteSink();
  private long flushed;
  private long segmentStart;

  /** Of the current segment, up to {@link #summed} in the buffer. */
  private final CRC32C checksum = new CRC32C();

  private int summed;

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

  /** Returns the checksum of the whole segment. */
  int endSegment(ByteSink footer) {
    buffer.writeBytes(footer.array(), 0, footer.size());
    segmentStart = position();
    sum();
    int whole = (int) checksum.getValue();
    checksum.reset();
    return whole;
  }

  void flush() throws IOException {
    sum();
    file.write(buffer.array(), 0, buffer.size());
    flushed += buffer.size();
    buffer.clear();
    summed = 0;
  }

  private void sum() {
    checksum.update(buffer.array(), summed, buffer.size() - summed);
    summed = buffer.size();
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
