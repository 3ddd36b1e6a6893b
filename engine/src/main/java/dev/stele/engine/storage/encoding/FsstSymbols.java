package dev.stele.engine.storage.encoding;

import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.StringVectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Symbols for any text, after the Fast Static Symbol Table of Boncz, Neumann and Leis: up to 255
 * substrings of up to 8 bytes, each with a one-byte code. Training encodes a sample several times,
 * and after each round keeps the symbols, and the joined neighbours, that covered the most bytes.
 */
final class FsstSymbols extends Symbols {
  private static final int ROUNDS = 5;
  private static final int MIN_PAIR_COUNT = 5;
  private static final int SLOT_BITS = 11;

  /** A match is a length shifted by this, plus a code: a symbol's, or 256 plus an escaped byte. */
  private static final int CODE_BITS = 9;

  private static final int CODES = 1 << CODE_BITS;
  private static final int ESCAPED = 256;

  /** Without this, longer symbols would crowd out the single bytes that escapes cost two for. */
  private static final int SINGLE_BYTE_BONUS = 6;

  private final List<Symbol> symbols = new ArrayList<>();

  /** The best match of one or two bytes, by the next two bytes of text. */
  private final char[] shortMatches = new char[1 << 16];

  private final char[] byteMatches = new char[256];

  /** At most one longer symbol for each hash of its first three bytes. */
  private final char[] longMatches = new char[1 << SLOT_BITS];

  private final long[] longSymbols = new long[1 << SLOT_BITS];
  private double expectedRatio;

  private FsstSymbols() {}

  static FsstSymbols train(StringVector sample, long totalBytes) {
    FsstSymbols table = new FsstSymbols();
    table.adopt(Map.of());
    for (int round = 1; round <= ROUNDS; round++) {
      table.adopt(table.gains(sample, round < ROUNDS));
    }
    long sampled = PlainTextEncoding.totalLength(sample);
    byte[] codes = new byte[(int) (2 * sampled + 2)];
    int cost = 0;
    for (int row = 0; row < sample.size(); row++) {
      int start = sample.starts()[row];
      cost = table.encode(sample.bytes(), start, start + sample.lengths()[row], codes, cost);
    }
    double lexiconBytes = table.symbols.stream().mapToInt(symbol -> symbol.length() + 1).sum();
    table.expectedRatio = (cost + 1.0) / (sampled + 1) + lexiconBytes / totalBytes;
    return table;
  }

  @Override
  public StringVector lexicon() {
    StringVectorBuilder entries = new StringVectorBuilder();
    byte[] bytes = new byte[Long.BYTES];
    for (Symbol symbol : symbols) {
      Bytes.putLong(bytes, 0, symbol.bytes());
      entries.appendBytes(bytes, 0, symbol.length());
    }
    return entries.build();
  }

  @Override
  double expectedRatio() {
    return expectedRatio;
  }

  @Override
  int shortCodes() {
    return SymbolEncoding.ESCAPE;
  }

  @Override
  int encode(byte[] bytes, int start, int end, byte[] out, int position) {
    int written = position;
    for (int at = start; at < end; ) {
      int match = match(Bytes.getPaddedLong(bytes, at), end - at);
      if ((match & ESCAPED) != 0) {
        out[written++] = (byte) SymbolEncoding.ESCAPE;
      }
      out[written++] = (byte) match;
      at += match >>> CODE_BITS;
    }
    return written;
  }

  /** The longest symbol that eight bytes start with, of which {@code left} belong to the value. */
  private int match(long next, int left) {
    int slot = slot(next);
    int match = longMatches[slot];
    int length = match >>> CODE_BITS;
    if (match != 0 && length <= left && (next & Bytes.first(length)) == longSymbols[slot]) {
      return match;
    }
    return left > 1 ? shortMatches[(int) next & 0xFFFF] : byteMatches[(int) next & 0xFF];
  }

  /** How many of the sample's bytes each present symbol, and each pair joined, would cover. */
  private Map<Symbol, Integer> gains(StringVector sample, boolean join) {
    int[] singles = new int[CODES];
    int[] pairs = new int[(int) PlainTextEncoding.totalLength(sample)];
    int pairCount = 0;
    for (int row = 0; row < sample.size(); row++) {
      int end = sample.starts()[row] + sample.lengths()[row];
      int previous = -1;
      for (int at = sample.starts()[row]; at < end; ) {
        long next = Bytes.getPaddedLong(sample.bytes(), at);
        int match = match(next, end - at);
        int code = match & (CODES - 1);
        int length = match >>> CODE_BITS;
        singles[code]++;
        if (length > 1) {
          singles[ESCAPED + ((int) next & 0xFF)]++;
        }
        if (join && previous >= 0) {
          pairs[pairCount++] = previous * CODES + code;
        }
        previous = code;
        at += length;
      }
    }
    return gains(singles, pairs, pairCount);
  }

  private Map<Symbol, Integer> gains(int[] singles, int[] pairs, int pairCount) {
    Map<Symbol, Integer> gains = new HashMap<>();
    for (int code = 0; code < CODES; code++) {
      if (singles[code] > 0) {
        Symbol symbol = symbol(code);
        int weight = symbol.length() == 1 ? SINGLE_BYTE_BONUS : symbol.length();
        gains.put(symbol, gains.getOrDefault(symbol, 0) + singles[code] * weight);
      }
    }
    char[] counts = new char[CODES * CODES];
    for (int i = 0; i < pairCount; i++) {
      counts[pairs[i]]++;
    }
    for (int i = 0; i < pairCount; i++) {
      int count = counts[pairs[i]];
      counts[pairs[i]] = 0;
      if (count >= MIN_PAIR_COUNT && symbol(pairs[i] / CODES).length() < Long.BYTES) {
        Symbol joined = symbol(pairs[i] / CODES).join(symbol(pairs[i] % CODES));
        gains.put(joined, gains.getOrDefault(joined, 0) + count * joined.length());
      }
    }
    return gains;
  }

  /** Replaces the symbols with the candidates that gain most. */
  private void adopt(Map<Symbol, Integer> gains) {
    symbols.clear();
    Arrays.fill(longMatches, (char) 0);
    for (int value = 0; value < byteMatches.length; value++) {
      byteMatches[value] = (char) ((1 << CODE_BITS) | ESCAPED | value);
    }
    List<Map.Entry<Symbol, Integer>> ranked = new ArrayList<>(gains.entrySet());
    ranked.sort(Map.Entry.<Symbol, Integer>comparingByValue().reversed());
    for (int i = 0; i < ranked.size() && symbols.size() < SymbolEncoding.ESCAPE; i++) {
      Symbol symbol = ranked.get(i).getKey();
      char match = symbol.match(symbols.size());
      int slot = slot(symbol.bytes());
      if (symbol.length() == 1) {
        byteMatches[(int) symbol.bytes()] = match;
      } else if (symbol.length() > 2) {
        if (longMatches[slot] != 0) {
          continue;
        }
        longMatches[slot] = match;
        longSymbols[slot] = symbol.bytes();
      }
      symbols.add(symbol);
    }
    for (int at = 0; at < shortMatches.length; at += byteMatches.length) {
      System.arraycopy(byteMatches, 0, shortMatches, at, byteMatches.length);
    }
    for (int code = 0; code < symbols.size(); code++) {
      Symbol symbol = symbols.get(code);
      if (symbol.length() == 2) {
        shortMatches[(int) symbol.bytes()] = symbol.match(code);
      }
    }
  }

  private Symbol symbol(int code) {
    return code >= ESCAPED ? new Symbol(code - ESCAPED, 1) : symbols.get(code);
  }

  private static int slot(long bytes) {
    return (((int) bytes & 0xFFFFFF) * 0x9E3779B1) >>> (Integer.SIZE - SLOT_BITS);
  }

  /** Up to eight bytes, the first in the lowest bits. */
  private record Symbol(long bytes, int length) {
    Symbol join(Symbol next) {
      return new Symbol(
          bytes | (next.bytes << (length * Byte.SIZE)), Math.min(length + next.length, Long.BYTES));
    }

    char match(int code) {
      return (char) ((length << CODE_BITS) | code);
    }
  }
}
