package dev.tenon.optimize.estimate;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Estimates the result of a join. Keys are assumed to be uniform over a domain, and the smaller domain to be contained
 * in the larger, so a pair of rows matches with a probability of one in the larger domain.
 */
public final class JoinEstimates {
    /** The least selectivity of an anti join: a query that asks for unmatched rows expects some. */
    private static final double MIN_UNMATCHED_SHARE = 0.05;
    /** A key with this many values for each row of the smaller table all but identifies a row by itself. */
    private static final double MIN_UNIQUE_SHARE = 0.5;
    /** Joining two samples takes a few milliseconds, which a join of smaller tables would notice. */
    private static final double MIN_ROWS_TO_JOIN_SAMPLES = 1 << 18;

    private final Estimate left;
    private final Estimate right;
    private final List<EquiCondition> keys;
    private final double domain;
    private final double residualShare;

    private JoinEstimates(Estimate left, Estimate right, List<EquiCondition> keys, List<Expression> residual) {
        this.left = left;
        this.right = right;
        this.keys = keys;
        this.domain = keyDomain();
        Estimate pairs = new Estimate(
                left.rows() * right.rows(), column -> left.find(column).or(() -> right.find(column)));
        this.residualShare = Selectivity.of(residual, pairs);
    }

    public static Estimate of(
            JoinKind kind, Estimate left, Estimate right, List<EquiCondition> keys, List<Expression> residual) {
        if (!kind.outputsLeft()) {
            return of(kind.mirrored().orElseThrow(), right, left, Lists.map(keys, EquiCondition::mirrored), residual);
        }
        Estimate estimate =
                kind == JoinKind.MARK ? left : new JoinEstimates(left, right, keys, residual).estimate(kind);
        return EstimateAdjustments.ofJoin(estimate, kind, left, right);
    }

    private Estimate estimate(JoinKind kind) {
        double leftMatched = matchedShare(left, EquiCondition::left, right, EquiCondition::right);
        double rightMatched = matchedShare(right, EquiCondition::right, left, EquiCondition::left);
        double pairs = matchingPairs() * residualShare;
        double loneLeft = kind.padsRight() ? left.rows() * (1 - leftMatched) : 0;
        double loneRight = kind.padsLeft() ? right.rows() * (1 - rightMatched) : 0;
        double rows = switch (kind) {
            case LEFT_SEMI -> left.rows() * leftMatched;
            case LEFT_ANTI -> left.rows() * Math.max(MIN_UNMATCHED_SHARE, 1 - leftMatched);
            case SINGLE -> left.rows();
            default -> pairs + loneLeft + loneRight;
        };
        if (kind == JoinKind.LEFT_ANTI) {
            return left.resized(rows);
        }
        boolean keysAgree = kind == JoinKind.INNER || kind == JoinKind.LEFT_SEMI;
        return new Estimate(
                rows,
                column -> (keysAgree ? sharedKey(column) : Optional.<ColumnEstimate>empty())
                        .or(() -> survivors(left, column, kind.padsRight() ? 1 : leftMatched, loneRight / rows))
                        .or(() -> survivors(right, column, kind.padsLeft() ? 1 : rightMatched, loneLeft / rows)));
    }

    private double matchingPairs() {
        double even = keyedRows(left, EquiCondition::left) * keyedRows(right, EquiCondition::right) / domain;
        double all = left.rows() * right.rows();
        return keys.size() == 1
                ? all
                        * left.of(keys.get(0).left())
                                .matchShare(right.of(keys.get(0).right()), even / all)
                : even;
    }

    private Optional<ColumnEstimate> sharedKey(Column column) {
        for (EquiCondition key : keys) {
            if (key.left().equals(column) || key.right().equals(column)) {
                return Optional.of(left.of(key.left()).intersect(right.of(key.right())));
            }
        }
        return Optional.empty();
    }

    private static Optional<ColumnEstimate> survivors(Estimate side, Column column, double share, double padded) {
        return side.find(column)
                .map(values -> values.afterRandomFilter(side.rows(), share))
                .map(values ->
                        padded > 0 ? values.withNullShare(Math.min(1, Math.max(padded, values.nullShare()))) : values);
    }

    /** The share of one side's rows that have a match in the other. */
    private double matchedShare(
            Estimate side,
            Function<EquiCondition, Expression> sideKey,
            Estimate other,
            Function<EquiCondition, Expression> otherKey) {
        double otherKeys = other.combinations(Lists.map(keys, otherKey));
        double candidates = other.rows() / otherKeys;
        double anyPasses = residualShare >= 1 ? 1 : -Math.expm1(candidates * Math.log1p(-residualShare));
        return keyedRows(side, sideKey) / side.rows() * Math.min(1, otherKeys / domain) * anyPasses;
    }

    /** The rows whose keys are not NULL, but for keys that match NULL. */
    private double keyedRows(Estimate side, Function<EquiCondition, Expression> operand) {
        double rows = side.rows();
        for (EquiCondition key : keys) {
            rows *= key.matchesNull() ? 1 : 1 - side.of(operand.apply(key)).nullShare();
        }
        return rows;
    }

    /**
     * The number of possible keys. Several columns that one table joins to one other are rarely independent: they are most
     * often a foreign key, which has no more values than the smaller table has rows. If one of them is a key by
     * itself, the samples tell what the others add.
     */
    private double keyDomain() {
        double product = 1;
        double largest = 1;
        for (EquiCondition key : keys) {
            double values = left.of(key.left()).sharedDomain(right.of(key.right()));
            product *= values;
            largest = Math.max(largest, values);
        }
        if (keys.size() < 2) {
            return product;
        }
        double leftTable = commonTableRows(left, EquiCondition::left);
        double rightTable = commonTableRows(right, EquiCondition::right);
        boolean tableToTable = Double.isFinite(leftTable) && Double.isFinite(rightTable);
        if (!tableToTable) {
            return product;
        }
        double smaller = Math.min(leftTable, rightTable);
        double foreignKey = Math.max(largest, Math.min(product, smaller));
        return largest >= MIN_UNIQUE_SHARE * smaller && Math.max(leftTable, rightTable) >= MIN_ROWS_TO_JOIN_SAMPLES
                ? sampledDomain(largest, product).orElse(foreignKey)
                : foreignKey;
    }

    /** The domain of the key with the {@code largest} one, widened as far as the others reject its pairs in the samples. */
    private Optional<Double> sampledDomain(double largest, double product) {
        List<EquiCondition> largestFirst = new ArrayList<>(keys);
        largestFirst.sort(Comparator.comparingDouble(key -> -left.of(key.left()).sharedDomain(right.of(key.right()))));
        return SampleJoin.shareEqualInAll(
                        Lists.map(largestFirst, key -> left.of(key.left())),
                        Lists.map(largestFirst, key -> right.of(key.right())))
                .map(share -> Math.min(product, largest / share));
    }

    /** The rows of the smallest table that has all of a side's keys; infinite if none has. */
    private double commonTableRows(Estimate side, Function<EquiCondition, Expression> operand) {
        List<ColumnEstimate.Origin> common =
                new ArrayList<>(side.of(operand.apply(keys.get(0))).origins());
        keys.forEach(key -> common.retainAll(side.of(operand.apply(key)).origins()));
        return common.stream().mapToDouble(ColumnEstimate.Origin::rows).min().orElse(Double.POSITIVE_INFINITY);
    }
}
