package dev.tenon.execute.join.strategy;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.Source;

/**
 * How a join goes on once its build side has been collected, and its size is known. The result is whatever the probe
 * operators give, then the first tail, then the second.
 */
public interface JoinStrategy {
    /** For one thread of a pipeline that yields probe rows. */
    Operator newProbe();

    /** Asked once, when every probe operator has finished. */
    Source firstTail();

    /** Asked once, when the first tail has been read. */
    Source secondTail();

    /** Moves what it has pinned to disk, because the query is suspended. */
    default void unload() {}

    /** Frees the rows that it holds. */
    void release();
}
