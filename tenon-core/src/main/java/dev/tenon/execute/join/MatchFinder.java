package dev.tenon.execute.join;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Selector;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's search for matches: the pairs that an index finds and that also pass a condition. */
final class MatchFinder {
    private final BuildSide build;
    private final JoinIndex.Finder finder;
    private final @Nullable Selector condition;
    private final Pairs pairs;
    private Batch probe = Batch.EMPTY;

    /** The condition reads the probe columns and then the build columns. */
    MatchFinder(PhysicalPlan.Join join, BuildSide build, Expression condition, OperatorContext context) {
        this.build = build;
        this.finder = build.index().newFinder();
        this.condition = condition.equals(Literal.TRUE)
                ? null
                : new Selector(condition, pairLayout(join), context.environment());
        this.pairs = new Pairs(context.batchSize());
    }

    static List<Column> pairLayout(PhysicalPlan.Join join) {
        return Layouts.concatenate(join.probe().columns(), join.build().columns());
    }

    void start(Batch batch) {
        probe = batch;
        finder.start(batch);
    }

    /** The next matches, which may be none, or null when there are no more. {@code settled} is as for the index. */
    @Nullable
    Pairs next(boolean @Nullable [] settled, Scratch scratch) {
        if (!finder.next(pairs, settled)) {
            return null;
        }
        if (condition != null && pairs.count > 0) {
            int[] passed = scratch.ints(pairs.count);
            pairs.keep(passed, condition.select(pairs.rows(probe, build.rows(), scratch), passed, scratch));
        }
        return pairs;
    }
}
