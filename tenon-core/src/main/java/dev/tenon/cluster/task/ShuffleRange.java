package dev.tenon.cluster.task;

/**
 * The blocks that a range of one stage's tasks have written to a range of lanes. Both ranges exclude their ends.
 *
 * @param location the node on which reading them moves nothing; empty if they count as moved wherever they are read
 */
public record ShuffleRange(int stage, int firstTask, int endTask, int firstPartition, int endPartition, String location)
        implements LeafInput.Blocks {}
