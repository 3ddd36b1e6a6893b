package dev.stele.client;

/** The rows of a load that the client may have to send more than once. */
public interface LoadSource {
  /** Appends every row, from the first. The client commits the load, and closes it. */
  void appendTo(LoadStream load);

  /** False for rows that can be read only once, as from a pipe; they are never sent again. */
  default boolean isReplayable() {
    return true;
  }
}
