package dev.stele.engine.function.aggregate;

/**
 * The group of each row of a batch. Groups are numbered from 0 in order of first appearance.
 *
 * @param ids the group of each row
 * @param rows the rows in the batch, at least 1
 * @param count the groups so far, including those that this batch starts
 */
@SuppressWarnings("ArrayRecordComponent") // A view of scratch space, never compared.
public record Groups(int[] ids, int rows, int count) {}
