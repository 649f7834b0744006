package dev.tenon.execute.join;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows of a join's build side in whole vectors, and an index on them. Read-only, and shared by threads.
 *
 * @param rows has at least one value in each vector even when it has no rows, so that NULLs can be gathered from it
 */
record BuildSide(Batch rows, List<BuildKey> keys, JoinIndex index) {
    /** Text of up to so many rows is passed on as a dictionary, so that later operators work once per build row. */
    private static final int MAX_DICTIONARY_ROWS = 1024;

    /** Hashes the rows by the keys or, without any, leaves them for a nested loop. */
    static BuildSide of(PhysicalPlan.Join join, List<JoinKey> keys, Batch rows, Reservation memory, Parallel parallel) {
        List<Column> layout = join.build().columns();
        List<BuildKey> buildKeys = keys.stream()
                .map(key ->
                        BuildKey.of(key, join.probe().columns(), rows.column(Layouts.position(key.build(), layout))))
                .toList();
        JoinIndex index = keys.isEmpty()
                ? new BlockNestedLoop(rows.size())
                : new HashIndex(buildKeys, rows.size(), memory, parallel);
        List<Vector> columns = IntStream.range(0, layout.size())
                .mapToObj(column -> forOutput(layout.get(column).type(), rows.column(column)))
                .toList();
        return new BuildSide(Batch.of(rows.size(), columns), buildKeys, index);
    }

    private static Vector forOutput(Type type, Vector column) {
        if (column.size() == 0) {
            return Vectors.repeat(type, null, 1, Scratch.HEAP);
        }
        if (column instanceof BytesVector text && text.size() <= MAX_DICTIONARY_ROWS) {
            return new DictionaryVector(
                    text.size(), Rows.range(0, text.size(), Scratch.HEAP), text.withNulls(null), text.nulls());
        }
        return column;
    }
}
