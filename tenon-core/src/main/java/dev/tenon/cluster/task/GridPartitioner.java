package dev.tenon.cluster.task;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.expression.Column;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;

/** Assigns one task's rows to the cells of a {@link Routing.ByGrid}. */
record GridPartitioner(Routing.ByGrid routing, List<Column> layout) implements Partitioner.Rule {
    @Override
    public int partitionCount() {
        return routing.partitionCount();
    }

    @Override
    public int[] partitionsOf(Batch rows, Scratch scratch) {
        int[] cells = scratch.ints(rows.size());
        Arrays.fill(cells, 0, rows.size(), 0);
        for (int axis = 0; axis < routing.keys().size(); axis++) {
            List<Column> key = routing.keys().get(axis);
            int share = routing.shares().get(axis);
            long[] hashes = new KeyHasher(Layouts.types(key), List.of())
                    .hashes(rows.project(Layouts.positions(key, layout)), scratch);
            int[] places = PartitionFunction.ofShuffle(share).partitionsOf(hashes, rows.size(), scratch);
            for (int row = 0; row < rows.size(); row++) {
                cells[row] = cells[row] * share + places[row];
            }
        }
        return cells;
    }
}
