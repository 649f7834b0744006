package dev.tenon.execute.stream;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.Projector;
import dev.tenon.plan.physical.PhysicalUnnest;
import dev.tenon.vector.Batch;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Repeats each row for the elements of its lists. The output only selects from the input's columns and the elements, so nothing is
 * copied. It never exceeds one batch: {@code (row, offset)} is the next element to emit.
 */
public final class UnnestOperator implements Operator {
    private final PhysicalUnnest unnest;
    private final Projector projector;
    private final BoundedEvaluator evaluator;
    private final Scratch scratch = new Scratch();
    private final int batchSize;

    private Slice slice = new Slice(Batch.EMPTY, List.of());
    private int row;
    private int offset;

    /** Some rows of the input, and their lists. */
    private record Slice(Batch passed, List<ListVector> lists) {}

    public UnnestOperator(PhysicalUnnest unnest, OperatorContext context) {
        List<Column> layout = unnest.input().columns();
        this.unnest = unnest;
        this.projector = new Projector(unnest.expressions(), layout, context.environment());
        this.evaluator =
                new BoundedEvaluator(Math.max(layout.size(), unnest.columns().size()), context);
        this.batchSize =
                Math.min(context.batchSize(), Batch.maxRows(unnest.columns().size()));
    }

    @Override
    public void accept(Batch input) {
        evaluator.start(input);
        row = slice.passed().size();
    }

    @Override
    public @Nullable Batch next() {
        if (row == slice.passed().size()) {
            if (!evaluator.hasNext()) {
                return null;
            }
            slice = evaluator.next(this::evaluate);
            row = 0;
        }
        scratch.reset();
        int[] rows = scratch.ints(batchSize);
        int[] offsets = scratch.ints(batchSize);
        int count = 0;
        boolean isPadded = slice.lists().size() > 1;
        while (count < batchSize && row < slice.passed().size()) {
            int length = length(row);
            isPadded |= length == 0 && unnest.outer();
            int end = Math.max(length, unnest.outer() ? 1 : 0);
            for (; offset < end && count < batchSize; count++) {
                rows[count] = row;
                offsets[count] = offset++;
            }
            if (offset == end) {
                row++;
                offset = 0;
            }
        }
        return count == 0 ? Batch.EMPTY : output(rows, offsets, count, isPadded);
    }

    @Override
    public void close() {
        evaluator.close();
    }

    private Slice evaluate(Batch input, Scratch memory) {
        Batch values = projector.project(input, memory);
        int listCount = unnest.lists().size();
        return new Slice(
                values.project(IntStream.range(listCount, values.columnCount()).toArray()),
                IntStream.range(0, listCount)
                        .mapToObj(
                                index -> ListVector.of(unnest.lists().get(index).type(), values.column(index), memory))
                        .toList());
    }

    private int length(int ofRow) {
        int length = 0;
        for (int index = 0; index < slice.lists().size(); index++) {
            length = Math.max(length, slice.lists().get(index).length(ofRow));
        }
        return length;
    }

    private Batch output(int[] rows, int[] offsets, int count, boolean isPadded) {
        Batch output = slice.passed().select(rows, count, scratch);
        for (ListVector lists : slice.lists()) {
            int[] positions = scratch.ints(count);
            for (int i = 0; i < count; i++) {
                positions[i] = lists.starts()[rows[i]] + offsets[i];
            }
            for (int i = 0; isPadded && i < count; i++) {
                positions[i] = offsets[i] < lists.length(rows[i]) ? positions[i] : Rows.NONE;
            }
            output = output.appendColumns(
                    isPadded
                            ? Batch.of(count, List.of(lists.elementsAt(positions, count, scratch)))
                            : Batch.of(lists.elements().size(), List.of(lists.elements()))
                                    .select(positions, count, scratch));
        }
        return unnest.ordinality() == null
                ? output
                : output.appendColumns(Batch.of(count, List.of(ordinals(rows, offsets, count))));
    }

    private Vector ordinals(int[] rows, int[] offsets, int count) {
        long[] ordinals = scratch.longs(count);
        boolean[] nulls = unnest.outer() ? scratch.booleans(count) : null;
        for (int i = 0; i < count; i++) {
            ordinals[i] = offsets[i] + 1L;
        }
        for (int i = 0; nulls != null && i < count; i++) {
            nulls[i] = length(rows[i]) == 0;
        }
        return new LongVector(count, ordinals, nulls);
    }
}
