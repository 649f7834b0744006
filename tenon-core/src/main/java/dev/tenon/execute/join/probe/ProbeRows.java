package dev.tenon.execute.join.probe;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;

/**
 * A probe batch, with the match state of its rows over the build blocks that it has probed so far.
 *
 * @param matched the rows that have a match or, in a mark join, whose mark is true
 * @param unknown in a mark join, the rows whose mark is unknown unless it is true
 */
public record ProbeRows(Batch batch, boolean[] matched, boolean[] unknown) {
    public static ProbeRows of(Batch batch, Scratch scratch) {
        return new ProbeRows(batch, scratch.booleans(batch.size(), false), scratch.booleans(batch.size(), false));
    }

    /** A copy of the flags, without the columns. */
    public ProbeRows flagsOnly() {
        return new ProbeRows(Batch.of(size(), List.of()), matched.clone(), unknown.clone());
    }

    public int size() {
        return batch.size();
    }
}
