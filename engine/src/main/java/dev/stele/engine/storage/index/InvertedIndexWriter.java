package dev.stele.engine.storage.index;

import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.io.IOException;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Lays terms and their rows out in the pages that {@link InvertedIndex} specifies. */
final class InvertedIndexWriter {
  private static final int TERMS_PER_PAGE = 128;

  /** A page takes no term that would bring it past this, so a rare term's page is small. */
  private static final int ROWS_PER_PAGE = 2048;

  private final Vector terms;
  private final IndexOutput output;
  private final Scratch scratch;
  private final ByteSink page = new ByteSink();
  private final ByteSink postings = new ByteSink();
  private final int[] pageTerms = new int[TERMS_PER_PAGE];
  private final IntStream.Builder firstTerms = IntStream.builder();
  private final ByteSink rowsBefore = new ByteSink();
  private int termsInPage;
  private int rowsInPage;
  private int rowsWritten;

  InvertedIndexWriter(
      Vector terms,
      RoaringBitmap nullRows,
      RoaringBitmap unlistedRows,
      IndexOutput output,
      Scratch scratch)
      throws IOException {
    this.terms = terms;
    this.output = output;
    this.scratch = scratch;
    writeRows(nullRows.toArray());
    writeRows(unlistedRows.toArray());
  }

  /** Adds the term at a position, which is greater than the last, with {@code rows[from..to)}. */
  void add(int position, int[] rows, int from, int to) throws IOException {
    if (termsInPage == TERMS_PER_PAGE || rowsInPage + (to - from) > ROWS_PER_PAGE) {
      endPage();
    }
    pageTerms[termsInPage++] = position;
    rowsInPage += to - from;
    Postings.write(rows, from, to, postings);
  }

  void finish() throws IOException {
    endPage();
    int[] firsts = firstTerms.build().toArray();
    TermPage.writeTerms(terms, firsts, firsts.length, page, scratch);
    flush(rowsBefore);
  }

  private void writeRows(int[] rows) throws IOException {
    Postings.write(rows, 0, rows.length, postings);
    flush(postings);
  }

  private void endPage() throws IOException {
    if (termsInPage > 0) {
      firstTerms.add(pageTerms[0]);
      rowsBefore.writeInt(rowsWritten);
      TermPage.writeTerms(terms, pageTerms, termsInPage, page, scratch);
      flush(postings);
      rowsWritten += rowsInPage;
      termsInPage = 0;
      rowsInPage = 0;
    }
  }

  private void flush(ByteSink rest) throws IOException {
    page.writeBytes(rest.array(), 0, rest.size());
    output.add(page);
    page.clear();
    rest.clear();
  }
}
