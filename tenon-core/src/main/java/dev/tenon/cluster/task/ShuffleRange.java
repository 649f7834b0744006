package dev.tenon.cluster.task;

import java.util.Iterator;
import java.util.function.Function;

/**
 * The shuffle blocks that a range of one stage's tasks wrote to a range of partitions. Both ends are exclusive.
 *
 * @param location the worker on which reading them is local; empty if they count as moved on every worker
 */
public record ShuffleRange(int stage, int firstTask, int endTask, int firstPartition, int endPartition, String location)
        implements LeafInput.Blocks {
    @Override
    public Iterator<byte[]> read(Function<ShuffleRange, Iterator<byte[]>> shuffleReader) {
        return shuffleReader.apply(this);
    }

    @Override
    public boolean isLocalTo(String worker) {
        return location.equals(worker);
    }
}
