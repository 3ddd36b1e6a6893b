package dev.stele.engine.function.text;

/** Words, as numbers from 0, that must occur close together. */
final class Phrase {
  private final int[] words;
  private final int span;
  private final boolean ordered;

  /**
   * Describes a phrase.
   *
   * @param slop how many other words may stand among these, in all
   */
  Phrase(int[] words, int slop, boolean ordered) {
    this.words = words;
    this.span = words.length + slop;
    this.ordered = ordered;
  }

  int length() {
    return words.length;
  }

  /** Searches a text, in which a word that is not the phrase's is negative. */
  boolean isIn(int[] text, int length) {
    return ordered ? isInOrder(text, length) : isInAnyOrder(text, length);
  }

  private boolean isInOrder(int[] text, int length) {
    // For each beginning of the phrase, where its latest occurrence so far starts, plus one.
    int[] starts = new int[words.length];
    int last = words.length - 1;
    for (int at = 0; at < length; at++) {
      for (int i = last; i >= 0 && text[at] >= 0; i--) {
        if (words[i] == text[at]) {
          starts[i] = i == 0 ? at + 1 : starts[i - 1];
        }
      }
      if (starts[last] > 0 && at + 1 - starts[last] < span) {
        return true;
      }
    }
    return false;
  }

  private boolean isInAnyOrder(int[] text, int length) {
    int[] lacking = new int[words.length];
    for (int word : words) {
      lacking[word]++;
    }
    int missing = words.length;
    for (int at = 0; at < length && missing > 0; at++) {
      if (at >= span && text[at - span] >= 0 && ++lacking[text[at - span]] > 0) {
        missing++;
      }
      if (text[at] >= 0 && lacking[text[at]]-- > 0) {
        missing--;
      }
    }
    return missing == 0;
  }
}
