package dev.tenon.execute.window;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.stream.BoundedEvaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Projector;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.spill.Chunk;
import dev.tenon.type.Storage;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Chooses how many rows a window's functions read at once. Any row may be needed for any other, so the step must suit the
 * widest rows, and the longest strings that the functions' arguments build from them.
 */
final class WindowStep {
    private static final long STEP_BYTES = Batch.TARGET_BYTES;

    private WindowStep() {}

    static int of(PhysicalWindow window, List<Chunk> chunks, OperatorContext context) {
        AtomicInteger step = new AtomicInteger(Chunk.rowsWithin(chunks, STEP_BYTES, SortedRows.MAX_STEP));
        List<Expression> computed = window.calls().stream()
                .flatMap(call -> call.expressions().stream())
                .filter(argument -> Expressions.anyNode(argument, WindowStep::buildsStrings))
                .toList();
        if (!computed.isEmpty()) {
            context.scheduler().forEach(chunks.size(), index -> {
                Projector arguments = new Projector(computed, window.input().columns(), context.environment());
                step.accumulateAndGet(stepFor(arguments, chunks.get(index).read(), context), Math::min);
            });
        }
        return step.get();
    }

    private static boolean buildsStrings(Expression part) {
        return part.type().storage() == Storage.BYTES && !part.children().isEmpty();
    }

    /** Evaluates the arguments once, only to see in how large slices that succeeds. */
    private static int stepFor(Projector arguments, Batch rows, OperatorContext context) {
        int step = SortedRows.MAX_STEP;
        try (BoundedEvaluator evaluator = new BoundedEvaluator(rows.columnCount(), context)) {
            evaluator.start(rows);
            while (evaluator.hasNext()) {
                Batch slice = evaluator.next(arguments::project);
                step = evaluator.hasNext() ? Math.min(step, slice.size()) : step;
                for (Vector values : slice.columns()) {
                    step = Math.min(step, Batch.rowsThatFit(slice.size(), values.stringBytes()));
                }
            }
        } catch (TenonException failure) {
            // An error in a value counts only if a function reads that row.
            if (failure.code() == ErrorCode.OUT_OF_MEMORY) {
                throw failure;
            }
        }
        return step;
    }
}
