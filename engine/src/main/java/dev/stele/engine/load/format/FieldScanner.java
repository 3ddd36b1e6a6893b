package dev.stele.engine.load.format;

/**
 * The grammar of CSV: steps from field to field of bytes that start with a record. It reports what
 * is wrong with a field and carries on, because the bytes may stop in the middle of one.
 */
final class FieldScanner {
  /** What came after a field. */
  enum Ending {
    SEPARATOR,
    LINE,
    INPUT
  }

  /** How a field is enclosed. */
  enum Quoting {
    NONE,
    ENCLOSED,
    /** Enclosed, and holds escapes or doubled quotes. */
    ESCAPED,
    UNCLOSED,
    TEXT_AFTER_QUOTE
  }

  private final byte[] bytes;
  private final int limit;
  private final Delimiter separator;
  private final Delimiter lineDelimiter;
  private final boolean allowsCarriageReturn;
  private final boolean enclosing;
  private final byte enclose;
  private final byte escape;

  private int position;
  private int start;
  private int end;
  private Quoting quoting = Quoting.NONE;

  FieldScanner(CsvFormat format, byte[] bytes, int limit) {
    Delimiter quote = format.enclose();
    Delimiter backslash = format.escape();
    this.bytes = bytes;
    this.limit = limit;
    this.separator = format.separator();
    this.lineDelimiter = format.lineDelimiter();
    this.allowsCarriageReturn = format.allowsCarriageReturn();
    this.enclosing = quote != null;
    this.enclose = quote == null ? 0 : quote.first();
    this.escape = backslash == null ? enclose : backslash.first();
  }

  /** Where the next field starts. */
  int position() {
    return position;
  }

  /** Where the field's text starts, after any opening quote. */
  int start() {
    return start;
  }

  int length() {
    return end - start;
  }

  Quoting quoting() {
    return quoting;
  }

  /** Moves to the next field. */
  Ending next() {
    start = position;
    quoting = Quoting.NONE;
    if (enclosing && position < limit && bytes[position] == enclose) {
      skipEnclosedText();
    }
    int from = position;
    int stop = nextDelimiter(from);
    Ending ending = stepOver(stop);
    if (ending != Ending.SEPARATOR
        && allowsCarriageReturn
        && stop > from
        && bytes[stop - 1] == '\r') {
      stop--;
    }
    if (quoting == Quoting.NONE) {
      end = stop;
    } else if (stop > from) {
      quoting = Quoting.TEXT_AFTER_QUOTE;
    }
    return ending;
  }

  /** Rewrites an ESCAPED field, where it is, as the text that it stands for. */
  void unescape() {
    int written = start;
    int at = start;
    while (at < end) {
      at += isEscapeAt(at) ? 1 : 0;
      bytes[written++] = bytes[at++];
    }
    end = written;
  }

  private void skipEnclosedText() {
    quoting = Quoting.ENCLOSED;
    int at = ++start;
    while ((at = ByteSearch.indexOfEither(bytes, at, limit, enclose, escape)) < limit) {
      if (isEscapeAt(at)) {
        quoting = Quoting.ESCAPED;
        at += 2;
      } else if (bytes[at] == enclose) {
        end = at;
        position = at + 1;
        return;
      } else {
        at++;
      }
    }
    quoting = Quoting.UNCLOSED;
    end = limit;
    position = limit;
  }

  private boolean isEscapeAt(int at) {
    if (at + 1 >= limit) {
      return false;
    }
    byte next = bytes[at + 1];
    return bytes[at] == escape
        ? next == enclose || next == escape
        : bytes[at] == enclose && next == enclose;
  }

  private int nextDelimiter(int from) {
    int at = from;
    while (true) {
      at = ByteSearch.indexOfEither(bytes, at, limit, separator.first(), lineDelimiter.first());
      if (at == limit || separator.isAt(bytes, at, limit) || lineDelimiter.isAt(bytes, at, limit)) {
        return at;
      }
      at++;
    }
  }

  /** The line delimiter wins, since the separator may be the start of it. */
  private Ending stepOver(int delimiter) {
    if (delimiter == limit) {
      position = limit;
      return Ending.INPUT;
    }
    boolean line = lineDelimiter.isAt(bytes, delimiter, limit);
    position = delimiter + (line ? lineDelimiter : separator).length();
    return line ? Ending.LINE : Ending.SEPARATOR;
  }
}
