package dev.tenon.execute.join;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Projector;
import dev.tenon.plan.Mark;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each probe row its three-valued {@link Mark}.
 *
 * <p>A first search, on all keys, finds the rows whose test is true. A row that it leaves false may still be unknown,
 * through a partner that would match but for a NULL in a null-aware key; {@link NullPatterns} has those searches.
 */
final class MarkJoinOperator implements Operator {
    private final PhysicalPlan.Join join;
    private final BuildSide build;
    private final NullPatterns patterns;
    private final OperatorContext context;
    private final MatchFinder matches;
    private final @Nullable Projector test;
    /** Holds for a pair that makes the mark unknown, given that a NULL key has kept it from being true. */
    private final Expression notRuledOut;

    private final int[] output;
    private final IdentityHashMap<BuildSide, MatchFinder> nullAwareFinders = new IdentityHashMap<>();
    private final Deque<NullPatterns.Search> searches = new ArrayDeque<>();
    private final Scratch perBatch = new Scratch();
    private final Scratch perSearch = new Scratch();
    private final Scratch perCall = new Scratch();
    private @Nullable Batch probe;
    private boolean[] isTrue = {};
    private boolean[] isUnknown = {};
    private boolean seekingTrue;
    private @Nullable RunningSearch running;

    /** {@code found} flags positions in {@code rows}, which are rows of the probe batch. */
    private record RunningSearch(MatchFinder finder, int[] rows, int count, boolean[] found) {}

    MarkJoinOperator(PhysicalPlan.Join join, BuildSide build, NullPatterns patterns, OperatorContext context) {
        Mark mark = requireNonNull(join.mark());
        this.join = join;
        this.build = build;
        this.patterns = patterns;
        this.context = context;
        this.matches = new MatchFinder(join, build, join.residual(), context);
        boolean tests = !mark.test().equals(Literal.TRUE);
        this.test =
                tests ? new Projector(List.of(mark.test()), MatchFinder.pairLayout(join), context.environment()) : null;
        this.notRuledOut = tests
                ? Expressions.and(List.of(join.residual(), new Coalesce(List.of(mark.test(), Literal.TRUE))))
                : join.residual();
        this.output = Layouts.positions(
                join.columns(), Layouts.concatenate(join.probe().columns(), List.of(mark.column())));
    }

    @Override
    public void accept(Batch input) {
        perBatch.reset();
        probe = input;
        isTrue = perBatch.booleans(input.size(), false);
        isUnknown = perBatch.booleans(input.size(), false);
        seekingTrue = true;
        matches.start(input);
    }

    @Override
    public @Nullable Batch next() {
        Batch input = probe;
        if (input == null) {
            return null;
        }
        perCall.reset();
        if (seekingTrue) {
            seekTrue(input);
        } else if (running != null) {
            seekUnknown(running);
        } else if (!searches.isEmpty()) {
            running = begin(searches.remove(), input);
        } else {
            probe = null;
            return input.beside(Batch.of(input.size(), List.of(marks(input.size()))))
                    .project(output);
        }
        return Batch.EMPTY;
    }

    private void seekTrue(Batch input) {
        Pairs pairs = matches.next(isTrue, perCall);
        if (pairs == null) {
            seekingTrue = false;
            searches.addAll(patterns.searchesFor(input, isTrue, perBatch));
        } else if (test == null) {
            Rows.flag(pairs.probeRows, pairs.count, isTrue);
        } else if (pairs.count > 0) {
            LongVector results = (LongVector) test.project(pairs.rows(input, build.rows(), perCall), perCall)
                    .column(0);
            for (int i = 0; i < pairs.count; i++) {
                isUnknown[pairs.probeRows[i]] |= results.isNull(i);
                isTrue[pairs.probeRows[i]] |= !results.isNull(i) && results.values()[i] != 0;
            }
        }
    }

    private @Nullable RunningSearch begin(NullPatterns.Search search, Batch input) {
        perSearch.reset();
        int[] rows = perSearch.ints(search.count());
        int count = Rows.keep(isUnknown, false, search.probeRows(), search.count(), rows);
        if (count == 0) {
            return null;
        }
        MatchFinder finder = nullAwareFinders.computeIfAbsent(
                patterns.sideFor(search), side -> new MatchFinder(join, side, notRuledOut, context));
        finder.start(input.select(rows, count, perSearch));
        return new RunningSearch(finder, rows, count, perSearch.booleans(count, false));
    }

    private void seekUnknown(RunningSearch search) {
        Pairs pairs = search.finder().next(search.found(), perCall);
        if (pairs != null) {
            Rows.flag(pairs.probeRows, pairs.count, search.found());
            return;
        }
        for (int i = 0; i < search.count(); i++) {
            isUnknown[search.rows()[i]] = search.found()[i];
        }
        running = null;
    }

    private Vector marks(int count) {
        long[] values = perBatch.longs(count);
        for (int row = 0; row < count; row++) {
            values[row] = isTrue[row] ? 1 : 0;
            isUnknown[row] &= !isTrue[row];
        }
        return new LongVector(count, values, isUnknown);
    }
}
