package dev.tenon.execute.join.match;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vector;
import java.util.List;

/**
 * The build rows that a {@link JoinIndex} is made of, and what it is built with.
 *
 * @param probeLayout the columns of the batches that will probe it
 * @param memory grows by what the index holds
 */
public record IndexInput(
        List<Column> probeLayout,
        List<Column> buildLayout,
        Batch rows,
        Reservation memory,
        Scheduler scheduler,
        Parallel parallel) {
    public int size() {
        return rows.size();
    }

    /** The values of a column of the build side. */
    public Vector column(Column column) {
        return rows.column(Layouts.position(column, buildLayout));
    }

    public int probePosition(Column column) {
        return Layouts.position(column, probeLayout);
    }

    public IndexInput withRows(Batch others) {
        return new IndexInput(probeLayout, buildLayout, others, memory, scheduler, parallel);
    }
}
