package dev.stele.engine.function.scalar;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.function.cast.Utf8;
import dev.stele.engine.vector.StringVector;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * A LIKE pattern, as the pieces between its {@code %} signs. The first and last are tied to the
 * ends of the text and each other one takes its leftmost place, so matching never backtracks.
 */
final class LikePattern {
  /** Stands for {@code _} in a piece; UTF-8 has no such byte. */
  private static final byte ANY = (byte) 0xFF;

  private final Piece[] pieces;

  /** An empty escape turns escaping off. */
  LikePattern(String pattern, String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "The ESCAPE of LIKE must be one character, but is '" + escape + "'");
    }
    int escapeCharacter = escape.isEmpty() ? -1 : escape.codePointAt(0);
    int[] characters = pattern.codePoints().toArray();
    List<Piece> found = new ArrayList<>();
    ByteArrayOutputStream piece = new ByteArrayOutputStream();
    boolean escaped = false;
    for (int i = 0; i < characters.length; i++) {
      int character = characters[i];
      if (!escaped && character == escapeCharacter && i + 1 < characters.length) {
        escaped = true;
      } else if (escaped || (character != '%' && character != '_')) {
        piece.writeBytes(Character.toString(character).getBytes(StandardCharsets.UTF_8));
        escaped = false;
      } else if (character == '_') {
        piece.write(ANY);
      } else if (found.isEmpty() || piece.size() > 0) {
        found.add(new Piece(piece.toByteArray()));
        piece.reset();
      }
    }
    found.add(new Piece(piece.toByteArray()));
    pieces = found.toArray(Piece[]::new);
  }

  int select(StringVector text, int[] out) {
    if (pieces.length > 2 && pieces[0].bytes.length == 0 && pieces[1].plain && isDense(text)) {
      return selectInOneSweep(text, out);
    }
    int count = 0;
    for (int row = 0; row < text.size(); row++) {
      out[count] = row;
      count += matches(text, row) ? 1 : 0;
    }
    return count;
  }

  boolean matches(StringVector text, int row) {
    int start = text.starts()[row];
    int end = start + text.lengths()[row];
    int at = pieces[0].matchAt(text.bytes(), start, end);
    return pieces.length == 1 ? at == end : at >= 0 && matchesFrom(1, text.bytes(), at, end);
  }

  private boolean matchesFrom(int firstPiece, byte[] bytes, int from, int end) {
    int at = from;
    for (int i = firstPiece; i < pieces.length - 1 && at >= 0; i++) {
      at = pieces[i].find(bytes, at, end);
    }
    return at >= 0 && pieces[pieces.length - 1].endsAt(bytes, at, end);
  }

  /** Searches all the rows' bytes as one text, and so spends nothing on rows that lack a word. */
  private int selectInOneSweep(StringVector text, int[] out) {
    byte[] bytes = text.bytes();
    int[] starts = text.starts();
    int[] lengths = text.lengths();
    int size = text.size();
    int limit = starts[size - 1] + lengths[size - 1];
    Piece word = pieces[1];
    int count = 0;
    for (int row = 0; row < size; row++) {
      int after = word.find(bytes, starts[row], limit);
      if (after < 0) {
        break;
      }
      int found = after - word.bytes.length;
      while (row + 1 < size && starts[row + 1] <= found) {
        row++;
      }
      int end = starts[row] + lengths[row];
      out[count] = row;
      count += after <= end && matchesFrom(2, bytes, after, end) ? 1 : 0;
    }
    return count;
  }

  /** Whether the rows lie in order, and fill at least half of the bytes that they span. */
  private static boolean isDense(StringVector text) {
    int[] starts = text.starts();
    int[] lengths = text.lengths();
    int last = text.size() - 1;
    int gaps = 0;
    int overlap = 0;
    for (int row = 0; row < last; row++) {
      int gap = starts[row + 1] - starts[row] - lengths[row];
      gaps += gap;
      overlap |= gap;
    }
    return last > 0 && overlap >= 0 && gaps <= (starts[last] - starts[0]) / 2;
  }

  /** Text with no {@code %} in it. Methods return the position after a match, or -1. */
  private static final class Piece {
    final byte[] bytes;
    final boolean plain;
    private final int characters;

    Piece(byte[] bytes) {
      boolean wildcards = false;
      for (byte value : bytes) {
        wildcards |= value == ANY;
      }
      this.bytes = bytes;
      this.plain = !wildcards;
      this.characters = Utf8.countCharacters(bytes, 0, bytes.length);
    }

    int matchAt(byte[] text, int start, int end) {
      if (end - start < bytes.length) {
        return -1;
      }
      int at = start;
      for (byte expected : bytes) {
        if (at == end || (expected != text[at] && expected != ANY)) {
          return -1;
        }
        at++;
        while (expected == ANY && at < end && Utf8.isContinuation(text[at])) {
          at++;
        }
      }
      return at;
    }

    int find(byte[] text, int from, int end) {
      if (plain) {
        int found = ByteSearch.indexOf(text, from, end, bytes, 0, bytes.length);
        return found < 0 ? -1 : found + bytes.length;
      }
      for (int at = from; at <= end - bytes.length; at++) {
        int after = Utf8.isContinuation(text[at]) ? -1 : matchAt(text, at, end);
        if (after >= 0) {
          return after;
        }
      }
      return -1;
    }

    /** Whether the piece is the end of {@code text[from..end)}. */
    boolean endsAt(byte[] text, int from, int end) {
      int start = plain ? end - bytes.length : Utf8.skipBack(text, from, end, characters);
      return start >= from && matchAt(text, start, end) == end;
    }
  }
}
