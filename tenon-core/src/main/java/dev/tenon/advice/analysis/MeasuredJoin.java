package dev.tenon.advice.analysis;

import dev.tenon.advice.trial.MeasuredRun;
import dev.tenon.advice.trial.QueryTrial;
import dev.tenon.expression.Column;
import dev.tenon.optimize.limit.LateMaterialization;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A planned join with its runtime counters. A cluster may have swapped its sides, or executed it as several joins for
 * hot keys; {@code probe} and {@code build} are always the sides as planned.
 */
public record MeasuredJoin(PhysicalJoin planned, List<PhysicalJoin> executed, Side probe, Side build, MeasuredRun run) {
    /**
     * One input of the join. {@code keys} correspond by position to those of the other side.
     *
     * @param groupings the executed aggregations right below the join, which hash a key in its place
     * @param keyedRows the rows before those
     */
    public record Side(PhysicalPlan plan, List<Column> keys, long rows, List<PhysicalPlan> groupings, long keyedRows) {
        /** The sorted aliases of the tables in this input. */
        public List<String> tables() {
            return MeasuredJoin.tables(plan);
        }

        public String name() {
            return tables().isEmpty() ? "constant rows" : String.join(" + ", tables());
        }

        /** The input's scan, if there are only filters and projections above it. */
        public Optional<PhysicalScan> scan() {
            PhysicalPlan node = plan;
            while (node instanceof PhysicalProject || node instanceof PhysicalFilter) {
                node = node.inputs().get(0);
            }
            return node instanceof PhysicalScan scan ? Optional.of(scan) : Optional.empty();
        }
    }

    static List<MeasuredJoin> all(QueryTrial trial) {
        IdentityHashMap<JoinDecision, List<PhysicalJoin>> executedByDecision = new IdentityHashMap<>();
        for (PhysicalJoin join : PhysicalPlans.nodes(trial.run().plan(), PhysicalJoin.class)) {
            executedByDecision
                    .computeIfAbsent(join.decision(), decision -> new ArrayList<>())
                    .add(join);
        }
        List<MeasuredJoin> joins = new ArrayList<>();
        for (PhysicalJoin planned : PhysicalPlans.nodes(trial.query().plan(), PhysicalJoin.class)) {
            List<PhysicalJoin> executed =
                    Objects.requireNonNullElse(executedByDecision.remove(planned.decision()), List.of());
            // The user wrote no fetch, and a restart may not have needed the join.
            if (!LateMaterialization.isFetch(planned)
                    && executed.stream()
                            .anyMatch(join ->
                                    !trial.run().profile().of(join).counters().isEmpty())) {
                joins.add(new MeasuredJoin(
                        planned,
                        executed,
                        side(planned, true, executed, trial.run()),
                        side(planned, false, executed, trial.run()),
                        trial.run()));
            }
        }
        return joins;
    }

    public static List<String> tables(PhysicalPlan plan) {
        return PhysicalPlans.nodes(plan, PhysicalPlan.NamedLeaf.class).stream()
                .map(PhysicalPlan.NamedLeaf::alias)
                .distinct()
                .sorted()
                .toList();
    }

    public long rows() {
        return executed.stream().mapToLong(run::rows).sum();
    }

    public double timeShare() {
        return run.timeShare(executed);
    }

    public JoinDistribution distribution() {
        return executed.get(0).placement().distribution();
    }

    /** The side that was the build side at run time. */
    public Side executedBuild() {
        return isMirrored(planned, executed.get(0)) ? probe : build;
    }

    public Side larger() {
        return probe.rows() >= build.rows() ? probe : build;
    }

    public Side opposite(Side side) {
        return side.equals(probe) ? build : probe;
    }

    /** The exchanges that feed the join. */
    public List<PhysicalPlan> exchanges() {
        return executed.stream()
                .flatMap(join -> join.inputs().stream())
                .flatMap(MeasuredJoin::exchanges)
                .toList();
    }

    @Override
    public String toString() {
        return "the join of " + probe.name() + " to " + build.name();
    }

    private static Stream<PhysicalPlan> exchanges(PhysicalPlan node) {
        if (node instanceof PhysicalExchange) {
            return Stream.of(node);
        }
        return node instanceof PhysicalJoin
                ? Stream.empty()
                : node.inputs().stream().flatMap(MeasuredJoin::exchanges);
    }

    private static Side side(PhysicalJoin planned, boolean isProbe, List<PhysicalJoin> executed, MeasuredRun run) {
        List<PhysicalPlan> inputs =
                Lists.map(executed, join -> isProbe == isMirrored(planned, join) ? join.build() : join.probe());
        long rows = inputs.stream().mapToLong(run::rows).sum();
        List<PhysicalPlan> groupings = groupings(inputs.get(0)).toList();
        return new Side(
                isProbe ? planned.probe() : planned.build(),
                Lists.map(planned.keys(), isProbe ? JoinKey::probe : JoinKey::build),
                rows,
                groupings,
                groupings.stream()
                        .mapToLong(node -> run.rows(node.inputs().get(0)))
                        .reduce(rows, Math::max));
    }

    private static Stream<PhysicalPlan> groupings(PhysicalPlan node) {
        Stream<PhysicalPlan> below =
                node.inputs().size() == 1 ? groupings(node.inputs().get(0)) : Stream.empty();
        return node instanceof PhysicalAggregate ? Stream.concat(Stream.of(node), below) : below;
    }

    private static boolean isMirrored(PhysicalJoin planned, PhysicalJoin executed) {
        return !Collections.disjoint(executed.probe().columns(), planned.build().columns())
                || !Collections.disjoint(
                        executed.build().columns(), planned.probe().columns());
    }
}
