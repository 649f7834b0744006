package dev.tenon.advice.check;

import dev.tenon.advice.analysis.Lineage;
import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.Origin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.WrittenQuery;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One equality of a join, between values that each come from one stored column. */
record TracedKey(MeasuredJoin join, JoinKey key, End probe, End build) {
    /** {@code value} is in terms of the stored column. */
    record End(MeasuredJoin.Side side, Origin origin, Expression value, boolean bare) {
        /** Without the casts around it. */
        Expression core() {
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
                end(analysis, join.probe(), key.probe())
                        .ifPresent(probe -> end(analysis, join.build(), key.build())
                                .ifPresent(build -> keys.add(new TracedKey(join, key, probe, build))));
            }
        }
        return keys;
    }

    List<End> ends() {
        return List.of(probe, build);
    }

    End opposite(End end) {
        return end.equals(probe) ? build : probe;
    }

    long rows() {
        return probe.side().rows() + build.side().rows();
    }

    /** The part of the time that the join took, with the projections that make its keys. */
    double share() {
        List<PhysicalPlan> nodes = new ArrayList<>(join.ran());
        for (PhysicalPlan node : PhysicalPlans.nodes(join.run().plan(), PhysicalProject.class)) {
            boolean makesKey = ((PhysicalProject) node)
                    .assignments().stream()
                            .anyMatch(assignment -> assignment.isNew()
                                    && List.of(key.probe(), key.build()).contains(assignment.column()));
            if (makesKey) {
                nodes.add(node);
            }
        }
        return join.run().share(nodes);
    }

    /** As typed, with the given end first. There is none for USING, for IN and within a view. */
    Optional<WrittenQuery.Equation> equation(QueryAnalysis analysis, End first) {
        return analysis.written()
                .equation(term -> reads(analysis, term, first), term -> reads(analysis, term, opposite(first)));
    }

    private static boolean reads(QueryAnalysis analysis, SqlExpression term, End end) {
        return analysis.written()
                .sourceMap()
                .valueOf(term)
                .flatMap(analysis.lineage()::behind)
                .filter(origin -> origin.column().equals(end.origin().column()))
                .isPresent();
    }

    private static Optional<End> end(QueryAnalysis analysis, MeasuredJoin.Side side, Column key) {
        Lineage lineage = analysis.lineage();
        return lineage.behind(key)
                .map(origin -> new End(
                        side, origin, lineage.expand(key), lineage.bare(key).isPresent()));
    }
}
