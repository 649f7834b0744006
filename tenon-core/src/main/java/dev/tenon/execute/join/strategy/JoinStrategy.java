package dev.tenon.execute.join.strategy;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.Source;

/**
 * How a join runs once its build side has been collected and its size is known. Its output is that of the probe operators,
 * followed by two post-probe sources: for rows that were materialized or deferred, and for unmatched build rows.
 */
public interface JoinStrategy {
    /** A probe operator for one task of a probe pipeline. */
    Operator newProbe();

    /** Called once, when every probe operator has finished. */
    Source firstPostProbe();

    /** Called once, when the first post-probe source has been read. */
    Source secondPostProbe();

    /** Moves what it has pinned to disk, because the query is suspended. */
    default void unload() {}

    /** Frees the rows that it holds. */
    void release();
}
