package dev.stele.engine.function.cast;

/** What a conversion does with fraction digits, or text, that its target has no room for. */
enum Excess {
  /** Fails, as a load does. */
  REJECT,
  /** Rounds half away from zero, and cuts text and the time of day, as SQL's CAST does. */
  ROUND
}
