package dev.tenon.execute.join.probe;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.stream.BoundedEvaluator;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Selector;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's search for join matches: the candidate pairs from a {@link JoinIndex} that also pass the residual
 * condition.
 */
final class MatchFinder {
    private final @Nullable Selector condition;
    private final BoundedEvaluator evaluator;
    private final OperatorContext context;
    private final Pairs pairs;
    private @Nullable BuildSide build;
    private JoinIndex.@Nullable Finder finder;

    private Batch probe = Batch.EMPTY;
    private long comparisons;

    /** The condition reads the probe columns and then the build columns. */
    MatchFinder(PhysicalJoin join, Expression condition, OperatorContext context) {
        this.condition = condition.equals(Literal.TRUE)
                ? null
                : new Selector(condition, pairLayout(join), context.environment());
        this.evaluator = new BoundedEvaluator(Expressions.columnsOf(condition).size(), context);
        this.context = context;
        this.pairs = new Pairs(context.batchSize());
    }

    static List<Column> pairLayout(PhysicalJoin join) {
        return Layouts.concatenate(join.probe().columns(), join.build().columns());
    }

    void start(BuildSide side, Batch batch) {
        if (finder == null || build == null || !build.rows().equals(side.rows())) {
            closeFinder();
            finder = side.index().newFinder(context);
        }
        build = side;
        probe = batch;
        finder.start(batch);
    }

    /** The next matches, which may be none, or null when there are no more. {@code settled} is as for the index. */
    @Nullable
    Pairs next(boolean @Nullable [] settled, Scratch scratch) {
        if (!requireNonNull(finder).next(pairs, settled)) {
            return null;
        }
        comparisons += pairs.count;
        if (condition != null && pairs.count > 0) {
            int[] passed = scratch.ints(pairs.count);
            pairs.keep(passed, evaluator.select(condition, rows(scratch), passed));
        }
        return pairs;
    }

    /** The last pairs as rows: the probe columns, then the build columns. */
    Batch rows(Scratch scratch) {
        return probe.select(pairs.probeRows, pairs.count, scratch).appendColumns(buildRows(scratch));
    }

    Batch buildRows(Scratch scratch) {
        return requireNonNull(build).rows().select(pairs.buildRows, pairs.count, scratch);
    }

    /** Drops the references to the build side, whose memory is about to be released. */
    void forget() {
        build = null;
        closeFinder();
        evaluator.close();
    }

    long comparisons() {
        return comparisons + pairs.dropped;
    }

    private void closeFinder() {
        if (finder != null) {
            finder.close();
            finder = null;
        }
    }
}
