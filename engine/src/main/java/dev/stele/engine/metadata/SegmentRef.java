package dev.stele.engine.metadata;

/** A committed segment: a byte range of a file, which the segments of one load may share. */
public record SegmentRef(long tabletId, long fileId, long offset, long length, long rowCount) {}
