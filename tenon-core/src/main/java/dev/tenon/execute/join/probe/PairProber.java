package dev.tenon.execute.join.probe;

import dev.tenon.execute.join.match.Pairs;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The {@link Prober} of every kind of join but the mark join. */
final class PairProber implements Prober {
    private final JoinKind kind;
    private final MatchFinder matches;
    private final Batch nullBuildRow;
    private final int[] output;
    /** Whether a probe row needs only its first match. */
    private final boolean stopsAtFirstMatch;
    /**
     * Whether this is a right semi or anti join in which probe rows that share one match share all, in the same order.
     */
    private final boolean flagsOnce;

    /** Whether every pair of rows is a match. */
    private final boolean takesAllPairs;

    private long untestedPairs;
    /** With one build row and no condition, as for most scalar subqueries, there is nothing to search. */
    private boolean matchesAreKnown;

    private final Scratch perBuildBlock = new Scratch();
    private final Scratch perCall = new Scratch();
    private ProbeRows probe = ProbeRows.of(Batch.EMPTY, Scratch.HEAP);
    private MatchFlags buildMatched = MatchFlags.NOT_KEPT;
    private boolean unique;
    private boolean @Nullable [] settled;
    /**
     * Set for an outer join with at most one match per row, which keeps the probe batch whole and appends the build
     * columns.
     */
    private @Nullable UniqueMatches uniqueMatches;

    private record UniqueMatches(Batch build, int[] rows) {}

    PairProber(PhysicalJoin join, OperatorContext context) {
        this.kind = join.kind();
        this.matches = new MatchFinder(join, join.residual(), context);
        this.nullBuildRow = Layouts.nullRow(join.build().columns());
        this.output = Layouts.positions(join.columns(), MatchFinder.pairLayout(join));
        this.stopsAtFirstMatch = !kind.outputsRight() || join.algorithm() == JoinAlgorithm.ASOF;
        this.takesAllPairs = join.algorithm().isNestedLoop()
                && join.residual().equals(Literal.TRUE)
                && (kind == JoinKind.INNER || kind == JoinKind.LEFT || kind == JoinKind.SINGLE);
        this.flagsOnce = !kind.outputsLeft()
                && join.residual().equals(Literal.TRUE)
                && join.search().inequalities().isEmpty()
                && join.search().alternatives().isEmpty();
    }

    @Override
    public void start(BuildSide buildBlock, ProbeRows rows, boolean only) {
        perBuildBlock.reset();
        probe = rows;
        buildMatched = buildBlock.matched();
        unique = buildBlock.index().isUnique();
        settled = null;
        if (flagsOnce && !unique) {
            settled = perBuildBlock.booleans(rows.size(), false);
        } else if (stopsAtFirstMatch && !(unique && only)) {
            settled = rows.matched();
        }
        uniqueMatches = null;
        matchesAreKnown = only && takesAllPairs && buildBlock.rows().size() == 1;
        untestedPairs += matchesAreKnown ? rows.size() : 0;
        if (matchesAreKnown
                || (only
                        && (kind == JoinKind.SINGLE || (unique && (kind == JoinKind.LEFT || kind == JoinKind.FULL))))) {
            uniqueMatches = new UniqueMatches(buildBlock.rows(), perBuildBlock.ints(rows.size()));
            Arrays.fill(uniqueMatches.rows(), 0, rows.size(), matchesAreKnown ? 0 : Rows.NONE);
        }
        matches.start(buildBlock, rows.batch());
    }

    @Override
    public @Nullable Batch next() {
        perCall.reset();
        Pairs pairs = matchesAreKnown ? null : matches.next(settled, perCall);
        if (pairs == null) {
            return null;
        }
        flagBuildRows(pairs);
        if (kind == JoinKind.SINGLE) {
            flagSingleMatches(pairs);
        } else if (uniqueMatches == null && (kind.keepsUnmatchedLeft() || stopsAtFirstMatch)) {
            Rows.flag(pairs.probeRows, pairs.count, probe.matched());
        }
        if (uniqueMatches != null) {
            int[] matchedRows = uniqueMatches.rows();
            for (int i = 0; i < pairs.count; i++) {
                matchedRows[pairs.probeRows[i]] = pairs.buildRows[i];
            }
            return Batch.EMPTY;
        }
        return kind.outputsPairs() ? joined(pairs) : Batch.EMPTY;
    }

    @Override
    public boolean needsMore(ProbeRows rows) {
        return !stopsAtFirstMatch || IntStream.range(0, rows.size()).anyMatch(row -> !rows.matched()[row]);
    }

    @Override
    public Batch finish(ProbeRows rows) {
        perCall.reset();
        if (uniqueMatches != null) {
            return rows.batch()
                    .appendColumns(
                            matchesAreKnown
                                    ? uniqueMatches.build().select(uniqueMatches.rows(), rows.size(), perCall)
                                    : uniqueMatches.build().selectOrNull(uniqueMatches.rows(), rows.size(), perCall))
                    .project(output);
        }
        return switch (kind) {
            case LEFT_SEMI -> probeRows(rows, true).project(output);
            case LEFT_ANTI -> probeRows(rows, false).project(output);
            case LEFT, FULL, SINGLE -> {
                Batch unmatched = probeRows(rows, false);
                yield unmatched
                        .appendColumns(nullBuildRow.nullRows(unmatched.size(), perCall))
                        .project(output);
            }
            default -> Batch.EMPTY;
        };
    }

    @Override
    public void releaseBuildBlock() {
        matches.forget();
        uniqueMatches = null;
    }

    @Override
    public long comparisons() {
        return matches.comparisons() + untestedPairs;
    }

    private Batch joined(Pairs pairs) {
        boolean everyRowOnce = unique && pairs.count == probe.size();
        return (everyRowOnce ? probe.batch().appendColumns(matches.buildRows(perCall)) : matches.rows(perCall))
                .project(output);
    }

    private void flagBuildRows(Pairs pairs) {
        if (flagsOnce && settled != null) {
            flagBuildRowsOnce(pairs, settled);
        } else if (MatchFlags.areKeptFor(kind)) {
            for (int i = 0; i < pairs.count; i++) {
                buildMatched.set(pairs.buildRows[i]);
            }
        }
    }

    /**
     * A probe row that reaches a flagged build row can stop: another probe row with the same key is ahead of it in the
     * chain, and will flag the rest. This keeps a join with many duplicates on both sides linear.
     */
    private void flagBuildRowsOnce(Pairs pairs, boolean[] stopped) {
        for (int i = 0; i < pairs.count; i++) {
            int row = pairs.probeRows[i];
            stopped[row] |= buildMatched.get(pairs.buildRows[i]);
            if (!stopped[row]) {
                buildMatched.set(pairs.buildRows[i]);
            }
        }
    }

    private void flagSingleMatches(Pairs pairs) {
        for (int i = 0; i < pairs.count; i++) {
            if (probe.matched()[pairs.probeRows[i]]) {
                throw Prober.secondMatch();
            }
            probe.matched()[pairs.probeRows[i]] = true;
        }
    }

    private Batch probeRows(ProbeRows rows, boolean matched) {
        int[] chosen = perCall.ints(rows.size());
        int count = Rows.keep(rows.matched(), matched, Rows.ascending(rows.size()), rows.size(), chosen);
        return count == rows.size() ? rows.batch() : rows.batch().select(chosen, count, perCall);
    }
}
