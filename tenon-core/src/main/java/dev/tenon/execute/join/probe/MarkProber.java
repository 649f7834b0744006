package dev.tenon.execute.join.probe;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.match.Pairs;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.stream.BoundedEvaluator;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Projector;
import dev.tenon.plan.Mark;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Prober} of a mark join, which adds to each probe row its three-valued {@link Mark}.
 *
 * <p>A first search, on all keys, finds the rows whose test is true. A row that it leaves false may still be unknown,
 * through a build row that would match but for a NULL in a null-aware key; {@link NullPatterns} has those searches.
 */
final class MarkProber implements Prober {
    private final PhysicalJoin join;
    private final OperatorContext context;
    private final MatchFinder matches;
    private final @Nullable Projector test;
    private final BoundedEvaluator evaluator;
    /** Holds for a pair that makes the mark unknown, given that a NULL key has kept it from being true. */
    private final Expression notRuledOut;

    private final int[] nullAwarePositions;
    private final int[] output;
    /** One for each pair of patterns, since each keeps the buffers of its own index. */
    private final Map<List<Long>, MatchFinder> nullAwareFinders = new HashMap<>();

    private final Deque<NullPatterns.Search> searches = new ArrayDeque<>();
    private final Scratch perBuildBlock = new Scratch();
    private final Scratch perSearch = new Scratch();
    private final Scratch perCall = new Scratch();
    private ProbeRows probe = ProbeRows.of(Batch.EMPTY, Scratch.HEAP);
    private @Nullable NullPatterns patterns;
    private boolean seekingTrue;
    private @Nullable RunningSearch running;

    /** {@code found} flags positions in {@code rows}, which are rows of the probe batch. */
    private record RunningSearch(MatchFinder finder, int[] rows, int count, boolean[] found) {}

    MarkProber(PhysicalJoin join, OperatorContext context) {
        Mark mark = requireNonNull(join.mark());
        this.join = join;
        this.context = context;
        this.matches = new MatchFinder(join, join.residual(), context);
        boolean tests = !mark.test().equals(Literal.TRUE);
        this.test =
                tests ? new Projector(List.of(mark.test()), MatchFinder.pairLayout(join), context.environment()) : null;
        this.evaluator = new BoundedEvaluator(Expressions.columnsOf(mark.test()).size(), context);
        this.notRuledOut = tests
                ? Expressions.and(List.of(join.residual(), new Coalesce(List.of(mark.test(), Literal.TRUE))))
                : join.residual();
        this.nullAwarePositions = NullPatterns.probePositions(join);
        this.output = Layouts.positions(
                join.columns(), Layouts.concatenate(join.probe().columns(), List.of(mark.column())));
    }

    @Override
    public void start(BuildSide buildBlock, ProbeRows rows, boolean only) {
        perBuildBlock.reset();
        probe = rows;
        patterns = buildBlock.nullPatterns();
        seekingTrue = true;
        matches.start(buildBlock, rows.batch());
    }

    @Override
    public @Nullable Batch next() {
        perCall.reset();
        if (seekingTrue) {
            seekTrue();
        } else if (running != null) {
            seekUnknown(running);
        } else if (!searches.isEmpty()) {
            running = begin(searches.remove());
        } else {
            return null;
        }
        return Batch.EMPTY;
    }

    /** An unknown mark can still become true, unless the row itself has a NULL key. */
    @Override
    public boolean needsMore(ProbeRows rows) {
        boolean[] hasNull = Nulls.inAny(rows.batch().project(nullAwarePositions), Scratch.HEAP);
        return IntStream.range(0, rows.size())
                .anyMatch(row -> !rows.matched()[row] && !(rows.unknown()[row] && hasNull != null && hasNull[row]));
    }

    @Override
    public Batch finish(ProbeRows rows) {
        perCall.reset();
        boolean[] isTrue = rows.matched();
        boolean[] isUnknown = rows.unknown();
        long[] values = perCall.longs(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            values[row] = isTrue[row] ? 1 : 0;
            isUnknown[row] &= !isTrue[row];
        }
        return rows.batch()
                .appendColumns(Batch.of(rows.size(), List.of(new LongVector(rows.size(), values, isUnknown))))
                .project(output);
    }

    @Override
    public void releaseBuildBlock() {
        matches.forget();
        evaluator.close();
        nullAwareFinders.values().forEach(MatchFinder::forget);
        patterns = null;
    }

    @Override
    public long comparisons() {
        return matches.comparisons()
                + nullAwareFinders.values().stream()
                        .mapToLong(MatchFinder::comparisons)
                        .sum();
    }

    private void seekTrue() {
        Pairs pairs = matches.next(probe.matched(), perCall);
        if (pairs == null) {
            seekingTrue = false;
            if (patterns != null) {
                searches.addAll(patterns.searchesFor(
                        probe.batch().project(nullAwarePositions), probe.matched(), perBuildBlock));
            }
        } else if (test == null) {
            Rows.flag(pairs.probeRows, pairs.count, probe.matched());
        } else {
            applyTest(test, pairs);
        }
    }

    private void applyTest(Projector condition, Pairs pairs) {
        evaluator.start(matches.rows(perCall));
        int pair = 0;
        while (evaluator.hasNext()) {
            LongVector results = (LongVector) evaluator.next(condition::project).column(0);
            for (int i = 0; i < results.size(); i++) {
                int row = pairs.probeRows[pair++];
                probe.unknown()[row] |= results.isNull(i);
                probe.matched()[row] |= !results.isNull(i) && results.values()[i] != 0;
            }
        }
    }

    private @Nullable RunningSearch begin(NullPatterns.Search search) {
        perSearch.reset();
        int[] rows = perSearch.ints(search.count());
        int count = Rows.keep(probe.unknown(), false, search.probeRows(), search.count(), rows);
        if (count == 0) {
            return null;
        }
        MatchFinder finder = nullAwareFinders.computeIfAbsent(
                List.of(search.probePattern(), search.buildPattern()),
                unused -> new MatchFinder(join, notRuledOut, context));
        finder.start(requireNonNull(patterns).sideFor(search), probe.batch().select(rows, count, perSearch));
        return new RunningSearch(finder, rows, count, perSearch.booleans(count, false));
    }

    private void seekUnknown(RunningSearch search) {
        Pairs pairs = search.finder().next(search.found(), perCall);
        if (pairs != null) {
            Rows.flag(pairs.probeRows, pairs.count, search.found());
            return;
        }
        for (int i = 0; i < search.count(); i++) {
            probe.unknown()[search.rows()[i]] = search.found()[i];
        }
        running = null;
    }
}
