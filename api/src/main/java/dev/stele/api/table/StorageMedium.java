package dev.stele.api.table;

/** The kind of data folder that holds a partition's files. */
public enum StorageMedium {
  HDD,
  SSD
}
