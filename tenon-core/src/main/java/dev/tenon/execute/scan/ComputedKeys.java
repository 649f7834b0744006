package dev.tenon.execute.scan;

import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.execute.stream.BoundedEvaluator;
import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Projector;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.type.Storage;
import dev.tenon.vector.Batch;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Rows;
import java.util.List;

/**
 * Computes the keys of a runtime filter for one thread's scan, and tests them. The scan has rows that the join would never
 * have seen, so a batch in which a key fails passes whole: any row that does reach the join raises its error there.
 */
final class ComputedKeys implements AutoCloseable {
    /** The cost of an operation on a string before its length is counted, relative to 1 for one on a number. */
    private static final double STRING_COST = 2;

    private static final double COST_PER_BYTE = 0.125;

    /** A regular expression takes many times as long as a plain pass over the text. */
    private static final int REGEX_PASSES = 10;

    private final FilterValues values;
    private final Projector projector;
    private final BoundedEvaluator evaluator;
    private final Scheduler scheduler;
    private int numberOperations;
    private int stringOperations;
    private double costPerRow;

    ComputedKeys(RuntimeFilter filter, FilterValues values, OperatorContext context) {
        this.values = values;
        this.projector = new Projector(filter.keys(), filter.columns(), context.environment());
        this.evaluator = new BoundedEvaluator(filter.columns().size(), context);
        this.scheduler = context.scheduler();
        filter.keys().forEach(this::countOperations);
    }

    /** As {@link FilterValues#select}, for a batch of the columns that the keys read. */
    int select(Batch input, int[] selected) {
        costPerRow = cost(input);
        try {
            return evaluator.select(
                    (slice, rows, scratch) -> values.select(projector.project(slice, scratch), rows, scratch),
                    input,
                    selected);
        } catch (TenonException failedForSomeRow) {
            scheduler.check();
            System.arraycopy(Rows.ascending(input.size()), 0, selected, 0, input.size());
            return input.size();
        }
    }

    /** What computing the keys cost for each row of the last batch, relative to 1 for comparing a number. */
    double costPerRow() {
        return costPerRow;
    }

    @Override
    public void close() {
        evaluator.close();
    }

    /** An expression of one dictionary-encoded column is evaluated once for each entry, and then only looked up. */
    private double cost(Batch input) {
        if (input.columnCount() == 1
                && input.column(0) instanceof DictionaryVector coded
                && coded.hasSmallDictionary()) {
            return 1;
        }
        double bytes = 0;
        for (int column = 0; column < input.columnCount(); column++) {
            bytes += (double) input.column(column).stringBytes();
        }
        return numberOperations + stringOperations * (STRING_COST + COST_PER_BYTE * bytes / input.size());
    }

    private void countOperations(Expression expression) {
        List<Expression> operands = expression.children();
        if (operands.isEmpty()) {
            return;
        }
        if (expression instanceof Call call && call.function().name().startsWith("regexp")) {
            stringOperations += REGEX_PASSES;
        } else if (isString(expression) || operands.stream().anyMatch(ComputedKeys::isString)) {
            stringOperations++;
        } else {
            numberOperations++;
        }
        operands.forEach(this::countOperations);
    }

    private static boolean isString(Expression value) {
        return value.type().storage() == Storage.BYTES && !(value instanceof Literal);
    }
}
