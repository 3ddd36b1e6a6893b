package dev.stele.engine.vector;

/**
 * One block of one column in the form that caches hold: compact, immutable, and cheap both to read
 * whole and to pick rows from.
 */
public interface Page extends VectorSource {
  /**
   * Packs a batch-sized vector. The page copies integers and dictionary codes, and takes over every
   * other array, the NULL mask included, so those must not be scratch space.
   */
  static Page of(Vector vector) {
    return switch (vector) {
      case LongVector longs -> PackedLongs.of(longs);
      case DictionaryVector coded -> PackedCodes.of(coded);
      default -> new PlainPage(vector);
    };
  }

  long retainedBytes();
}
