package dev.stele.history;

/** A broken promise, and the span of the history that shows it. */
public record Violation(Kind kind, String description, long from, long to) {
  /** The promises. */
  public enum Kind {
    /** A read had rows that nobody loaded into the table. */
    PHANTOM,
    /** A read had only some of a load's rows. */
    PARTIAL,
    /** A read had a load's rows more than once, or with other values. */
    REPEATED_OR_ALTERED,
    /** A read had rows of a load that was refused. */
    REFUSED_BUT_VISIBLE,
    /** A read lacked a load that had been acknowledged, or whose label had been seen committed. */
    MISSING,
    /** A read lacked a load that an earlier read had. */
    BACK_IN_TIME,
    /** Each of two reads had a load that the other lacked. */
    FORKED,
    /** The keys that all loads write do not have the values that the visible loads give them. */
    MISMERGED,
    /** A read had a load that had been truncated. */
    SURVIVED_TRUNCATION,
    /** Two loads committed under one label. */
    LABEL_TWICE,
    /** A label was said to be free after it had committed. */
    LABEL_FORGOTTEN,
    /** When all was over, acknowledged loads could not be read. */
    UNREADABLE
  }

  @Override
  public String toString() {
    return kind + ": " + description;
  }
}
