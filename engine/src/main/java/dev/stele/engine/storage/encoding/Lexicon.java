package dev.stele.engine.storage.encoding;

import dev.stele.engine.vector.StringVector;
import java.util.Arrays;

/**
 * The byte strings that all pages of a column in a segment refer to by number: its dictionary, or
 * its symbols.
 *
 * <pre>
 * unsigned   the number of entries, at least 1
 * unsigned*  the length of each
 * bytes      the entries, end to end
 * </pre>
 */
public final class Lexicon {
  private Lexicon() {}

  public static void write(StringVector entries, ByteSink out) {
    out.writeUnsigned(entries.size());
    for (int entry = 0; entry < entries.size(); entry++) {
      out.writeUnsigned(entries.lengths()[entry]);
    }
    for (int entry = 0; entry < entries.size(); entry++) {
      out.writeBytes(entries.bytes(), entries.starts()[entry], entries.lengths()[entry]);
    }
  }

  /** The entries, with room after the last for a whole symbol to be read. */
  public static StringVector read(ByteSource in) {
    int size = in.readCount();
    int[] lengths = new int[size];
    Arrays.setAll(lengths, _ -> in.readCount());
    int[] starts = PlainTextEncoding.starts(lengths);
    int total = starts[size - 1] + lengths[size - 1];
    byte[] bytes = new byte[total + SymbolEncoding.MAX_SYMBOL_BYTES];
    System.arraycopy(in.array(), in.skip(total), bytes, 0, total);
    return new StringVector(size, bytes, starts, lengths, null);
  }
}
