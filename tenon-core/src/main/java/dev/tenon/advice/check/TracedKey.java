package dev.tenon.advice.check;

import dev.tenon.advice.analysis.Lineage;
import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.QueryText;
import dev.tenon.advice.analysis.ScannedColumn;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.profile.FilterProfile;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One equality key of a join, whose two operands each depend on a single table column. */
record TracedKey(MeasuredJoin join, JoinKey key, Operand probe, Operand build) {
    /**
     * One side of the equality.
     *
     * @param value the key, in terms of the table column
     * @param bare whether the key is the column itself
     */
    record Operand(MeasuredJoin.Side side, ScannedColumn origin, Expression value, boolean bare) {
        /** The value without its outer casts. */
        Expression withoutCasts() {
            Expression core = value;
            while (core instanceof Cast cast) {
                core = cast.input();
            }
            return core;
        }
    }

    static List<TracedKey> all(QueryAnalysis analysis) {
        List<TracedKey> keys = new ArrayList<>();
        for (MeasuredJoin join : analysis.joins()) {
            for (JoinKey key : join.planned().keys()) {
                operand(analysis, join.probe(), key.probe())
                        .ifPresent(probe -> operand(analysis, join.build(), key.build())
                                .ifPresent(build -> keys.add(new TracedKey(join, key, probe, build))));
            }
        }
        return keys;
    }

    List<Operand> operands() {
        return List.of(probe, build);
    }

    Operand opposite(Operand operand) {
        return operand.equals(probe) ? build : probe;
    }

    long rows() {
        return rowsOf(probe) + rowsOf(build);
    }

    /** The rows for which an operand is computed: those of its side, and those that a scan rejected by its value. */
    long rowsOf(Operand operand) {
        if (operand.bare() || operand.equals(build)) {
            return operand.side().keyedRows();
        }
        List<Integer> ids = join.planned().runtimeFilters().stream()
                .filter(filter -> filter.keys().equals(List.<Expression>of(key.build())))
                .map(RuntimeFilter::id)
                .toList();
        return operand.side().keyedRows()
                + join.run().filterProfiles(ids).stream()
                        .mapToLong(FilterProfile::rejected)
                        .sum();
    }

    /** The share of the time spent in the join, and in the operators that compute this key or group by it. */
    double timeShare() {
        List<PhysicalPlan> nodes = new ArrayList<>(join.executed());
        operands().forEach(operand -> nodes.addAll(operand.side().groupings()));
        for (PhysicalProject node : PhysicalPlans.nodes(join.run().plan(), PhysicalProject.class)) {
            boolean makesKey = node.assignments().stream()
                    .anyMatch(assignment -> assignment.isNew()
                            && List.of(key.probe(), key.build()).contains(assignment.column()));
            if (makesKey) {
                nodes.add(node);
            }
        }
        return join.run().timeShare(nodes);
    }

    /** The equality in the query text, with the given operand first. Empty for USING, for IN, and inside a view. */
    Optional<QueryText.Equality> findEquality(QueryAnalysis analysis, Operand first) {
        return analysis.queryText()
                .findEquality(
                        expression -> reads(analysis, expression, first),
                        expression -> reads(analysis, expression, opposite(first)));
    }

    private static boolean reads(QueryAnalysis analysis, SqlExpression expression, Operand operand) {
        return analysis.queryText()
                .sourceMap()
                .valueOf(expression)
                .flatMap(analysis.lineage()::originOf)
                .filter(origin -> origin.column().equals(operand.origin().column()))
                .isPresent();
    }

    private static Optional<Operand> operand(QueryAnalysis analysis, MeasuredJoin.Side side, Column key) {
        Lineage lineage = analysis.lineage();
        return lineage.originOf(key)
                .map(origin -> new Operand(
                        side,
                        origin,
                        lineage.expand(key),
                        lineage.bareOriginOf(key).isPresent()));
    }
}
