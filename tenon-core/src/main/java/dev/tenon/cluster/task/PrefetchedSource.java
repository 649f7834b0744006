package dev.tenon.cluster.task;

import dev.tenon.catalog.source.BatchReader;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.BatchCodec;
import dev.tenon.type.Field;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import java.util.List;

/**
 * The rows of an attached table, read by the driver and sent with a task.
 *
 * @param fetched the table fields that the blocks contain
 * @param blocks encoded batches, none larger than the statement's batch size
 */
public record PrefetchedSource(
        String name, List<Field> fields, List<Integer> fetched, List<byte[]> blocks, long rowCount)
        implements TableSource, Split {

    /** An empty placeholder for the table in the plan that all tasks share. */
    public static PrefetchedSource none(TableSource table) {
        return new PrefetchedSource(table.name(), table.fields(), List.of(), List.of(), 0);
    }

    @Override
    public List<? extends Split> splits() {
        return List.of(this);
    }

    @Override
    public ValueRange range(int field) {
        return ValueRange.UNKNOWN;
    }

    @Override
    public TableSample sample() {
        return TableSample.ofUnknownRows(this);
    }

    @Override
    public TableReader newReader(List<Integer> wanted, Reservation memory) {
        int[] columns = wanted.stream().mapToInt(fetched::indexOf).toArray();
        return new BatchReader() {
            private int position;

            @Override
            public void open(Split split) {
                position = 0;
            }

            @Override
            protected Batch next(int maxRows) {
                return position == blocks.size()
                        ? Batch.EMPTY
                        : BatchCodec.decode(blocks.get(position++)).project(columns);
            }

            @Override
            public void close() {}
        };
    }
}
