package dev.stele.engine.metadata;

/** Something that a user may be allowed to do. */
public enum Privilege {
  /** Everything, everywhere. */
  ADMIN,
  SELECT,
  LOAD,
  ALTER,
  CREATE,
  DROP;

  /** The name that Doris gives it. */
  public String title() {
    return name() + "_PRIV";
  }
}
