package dev.tenon.execute.join;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes every kind of join but the mark join out of matching pairs, whichever algorithm found them.
 *
 * <pre>accept -> MATCHING, a batch of pairs per call -> the probe rows that the kind still owes -> IDLE</pre>
 *
 * Invariants:
 *
 * <ul>
 *   <li>The build side is shared and read-only. Its match flags are shared too, but only ever set.
 *   <li>Build rows that the kind owes come from {@link BuildRowSource}, once every thread has finished probing.
 *   <li>No value is copied here: the output only says which rows of the two sides it is made of.
 * </ul>
 */
final class JoinOperator implements Operator {
    private final JoinKind kind;
    private final Batch build;
    private final MatchFinder matches;
    private final boolean @Nullable [] buildMatched;
    private final int[] output;
    private final boolean hasResidual;
    private final boolean unique;
    /** An outer join with one partner at most leaves the probe batch whole, and puts the partners beside it. */
    private final boolean collectsPartners;

    private final Scratch perBatch = new Scratch();
    private final Scratch perCall = new Scratch();
    private @Nullable Batch probe;
    /** The probe rows that have a match or, in a right semi or anti join, that need look no further. */
    private boolean[] probeFlags = {};

    private int[] partners = {};

    JoinOperator(PhysicalPlan.Join join, BuildSide side, boolean @Nullable [] buildMatched, OperatorContext context) {
        this.kind = join.kind();
        this.build = side.rows();
        this.matches = new MatchFinder(join, side, join.residual(), context);
        this.buildMatched = buildMatched;
        this.output = Layouts.positions(join.columns(), MatchFinder.pairLayout(join));
        this.hasResidual = !join.residual().equals(Literal.TRUE);
        this.unique = side.index().isUnique();
        this.collectsPartners = kind == JoinKind.SINGLE || (unique && (kind == JoinKind.LEFT || kind == JoinKind.FULL));
    }

    @Override
    public void accept(Batch input) {
        perBatch.reset();
        probe = input;
        probeFlags = perBatch.booleans(input.size(), false);
        if (collectsPartners) {
            partners = perBatch.ints(input.size());
            Arrays.fill(partners, 0, input.size(), Rows.NONE);
        }
        matches.start(input);
    }

    @Override
    public @Nullable Batch next() {
        Batch input = probe;
        if (input == null) {
            return null;
        }
        perCall.reset();
        boolean stopsEarly = !kind.outputsRight() || (!kind.outputsLeft() && !hasResidual);
        Pairs pairs = matches.next(stopsEarly && !unique ? probeFlags : null, perCall);
        if (pairs != null) {
            return take(pairs, input);
        }
        probe = null;
        return owedProbeRows(input);
    }

    private Batch take(Pairs pairs, Batch input) {
        if (!kind.outputsLeft() && !hasResidual && !unique) {
            flagBuildRowsOnce(pairs, requireNonNull(buildMatched));
            return Batch.EMPTY;
        }
        if (buildMatched != null) {
            Rows.flag(pairs.buildRows, pairs.count, buildMatched);
        }
        if (collectsPartners) {
            notePartners(pairs);
            return Batch.EMPTY;
        }
        if (kind.keepsUnmatchedLeft() || kind == JoinKind.LEFT_SEMI) {
            Rows.flag(pairs.probeRows, pairs.count, probeFlags);
        }
        return kind.outputsLeft() && kind.outputsRight() ? joined(pairs, input) : Batch.EMPTY;
    }

    private Batch joined(Pairs pairs, Batch input) {
        boolean everyRowOnce = unique && pairs.count == input.size();
        Batch rows = everyRowOnce
                ? input.beside(build.select(pairs.buildRows, pairs.count, perCall))
                : pairs.rows(input, build, perCall);
        return rows.project(output);
    }

    /**
     * A probe row that meets a flagged build row has an equal key ahead of it in the same chain, which will flag the
     * rest. Letting it stop keeps a join with many duplicates on both sides linear.
     */
    private void flagBuildRowsOnce(Pairs pairs, boolean[] flags) {
        for (int i = 0; i < pairs.count; i++) {
            int row = pairs.buildRows[i];
            if (flags[row] || probeFlags[pairs.probeRows[i]]) {
                probeFlags[pairs.probeRows[i]] = true;
            } else {
                flags[row] = true;
            }
        }
    }

    private void notePartners(Pairs pairs) {
        for (int i = 0; i < pairs.count; i++) {
            int row = pairs.probeRows[i];
            if (partners[row] != Rows.NONE) {
                throw new TenonException(
                        ErrorCode.TOO_MANY_ROWS,
                        "More than one row came from a subquery that is used as a value; add an aggregate or LIMIT 1");
            }
            partners[row] = pairs.buildRows[i];
        }
    }

    private @Nullable Batch owedProbeRows(Batch input) {
        if (collectsPartners) {
            return input.beside(build.selectOrNull(partners, input.size(), perCall))
                    .project(output);
        }
        return switch (kind) {
            case LEFT_SEMI -> probeRows(input, true).project(output);
            case LEFT_ANTI -> probeRows(input, false).project(output);
            case LEFT, FULL -> {
                Batch unmatched = probeRows(input, false);
                yield unmatched
                        .beside(build.nullRows(unmatched.size(), perCall))
                        .project(output);
            }
            default -> null;
        };
    }

    private Batch probeRows(Batch input, boolean matched) {
        int[] rows = perCall.ints(input.size());
        int count = Rows.keep(probeFlags, matched, Rows.ascending(input.size()), input.size(), rows);
        return count == input.size() ? input : input.select(rows, count, perCall);
    }
}
