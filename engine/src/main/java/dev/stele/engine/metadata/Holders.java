package dev.stele.engine.metadata;

/** Which backends hold each segment. */
public record Holders() {
  static final Holders EMPTY = new Holders();
}
