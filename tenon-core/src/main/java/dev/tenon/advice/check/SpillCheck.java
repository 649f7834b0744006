package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.advice.fix.OptimizerOverride;
import dev.tenon.advice.trial.MeasuredRun;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.error.ByteSize;
import dev.tenon.explain.Explanation;
import dev.tenon.expression.Column;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalFragment;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.Counter;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Finds operators that spilled. The memory that avoids the spill is calculated and not tried, since ADVISE obeys the
 * limit too.
 */
record SpillCheck(QueryAnalysis analysis) {
    /** The overhead of a row in a hash table or a sort. */
    private static final int BYTES_PER_ROW = 32;

    /** Rows are held twice while they are put together. */
    private static final int COPIES = 2;

    private static final long MIN_BYTES = 1 << 20;

    List<Finding> find() {
        List<PhysicalPlan> spilling = Lists.filter(
                PhysicalPlans.nodes(analysis.run().plan()),
                node -> analysis.run().get(node, Counter.ROWS_SPILLED) > 0);
        return spilling.isEmpty() ? List.of() : Checks.each(List.of(spilling), nodes -> Optional.of(finding(nodes)));
    }

    private Finding finding(List<PhysicalPlan> spilling) {
        MeasuredRun run = analysis.run();
        String evidence = Finding.sentence(
                "%s wrote %s rows (%s) to disk",
                spilling.stream().map(Explanation::operator).distinct().collect(Collectors.joining(" and ")),
                run.total(spilling, Counter.ROWS_SPILLED),
                ByteSize.format(run.total(spilling, Counter.BYTES_SPILLED)));
        double timeShare = run.timeShare(spilling);
        Optional<OptimizerOverride> cause = usesGraceHashJoin(analysis.trial().query())
                ? OptimizerOverride.findCause(analysis, query -> !usesGraceHashJoin(query))
                : Optional.empty();
        if (cause.isPresent()) {
            return new Finding(
                    Finding.Kind.SPILL,
                    timeShare,
                    evidence + ", because of " + cause.get().description() + ".",
                    cause.get().undo());
        }
        List<Double> neededBytes = Lists.map(spilling, this::neededBytes);
        long largest = roundUpToPowerOfTwo(Collections.max(neededBytes));
        FixBuilder builder = new FixBuilder(analysis);
        boolean capped = largest > analysis.settings().get(Setting.JOIN_BUFFER_SIZE);
        if (capped) {
            builder.set(Setting.JOIN_BUFFER_SIZE, ByteSize.format(largest));
        }
        if (analysis.settings().runsOnCluster()) {
            int tasks = PhysicalPlans.nodes(run.plan(), PhysicalFragment.class).stream()
                    .mapToInt(PhysicalFragment::tasks)
                    .max()
                    .orElse(1);
            double more = Math.min(
                    64,
                    Math.max(2, largest / Math.max(1.0, (double) run.total(spilling, Counter.PEAK_MEMORY) * tasks)));
            return new Finding(
                    Finding.Kind.SPILL,
                    timeShare,
                    evidence + ". They need about " + ByteSize.format(largest)
                            + " over all tasks; more tasks take less each.",
                    (capped ? builder : builder.set(Setting.CLUSTER_TASKS, Long.toString(Math.round(more * tasks))))
                            .build());
        }
        long total = roundUpToPowerOfTwo(
                neededBytes.stream().mapToDouble(Double::doubleValue).sum()
                        + run.total(Counter.PEAK_MEMORY)
                        + analysis.sandbox().context().memory().reservedBytes());
        long limit = analysis.settings().get(Setting.MEMORY_LIMIT);
        long wanted = capped ? total : Math.max(total, roundUpToPowerOfTwo(limit + 1.0));
        if (wanted > limit && wanted > Settings.DEFAULTS.get(Setting.MEMORY_LIMIT)) {
            return new Finding(
                    Finding.Kind.SPILL,
                    timeShare,
                    evidence + ". About " + ByteSize.format(wanted)
                            + " avoids that, which takes a larger heap (the JVM's -Xmx) or a cluster.",
                    null);
        } else if (wanted > limit) {
            builder.set(Setting.MEMORY_LIMIT, ByteSize.format(wanted));
        }
        return new Finding(
                Finding.Kind.SPILL,
                timeShare,
                evidence
                        + (capped
                                ? ", with a join_buffer_size of "
                                        + analysis.settings().show(Setting.JOIN_BUFFER_SIZE)
                                : ", with a memory_limit of " + ByteSize.format(limit))
                        + ". About " + ByteSize.format(capped ? largest : wanted) + " avoids that.",
                builder.build());
    }

    private double neededBytes(PhysicalPlan node) {
        List<PhysicalPlan> materialized =
                node instanceof PhysicalJoin join && join.algorithm().streams()
                        ? List.of(join.build())
                        : node instanceof PhysicalAggregate || node.inputs().isEmpty() ? List.of(node) : node.inputs();
        return materialized.stream()
                .mapToDouble(rows -> analysis.run().rows(rows)
                        * (BYTES_PER_ROW
                                + COPIES
                                        * rows.columns().stream()
                                                .mapToDouble(this::width)
                                                .sum()))
                .sum();
    }

    private double width(Column column) {
        return switch (column.type().storage()) {
            case BYTES ->
                Long.BYTES
                        + analysis.lineage()
                                .originOf(column)
                                .filter(origin -> origin.type().equals(column.type()))
                                .map(origin -> analysis.diagnostics().averageLength(origin.fullScan(), origin.column()))
                                .orElse((double) BYTES_PER_ROW);
            case WIDE -> 2 * Long.BYTES;
            case LONG, DOUBLE -> Long.BYTES;
        };
    }

    private static boolean usesGraceHashJoin(PlannedQuery query) {
        return query.joins().stream().anyMatch(join -> join.algorithm() == JoinAlgorithm.GRACE_HASH);
    }

    /** The estimate is only accurate to a factor of two. */
    private static long roundUpToPowerOfTwo(double bytes) {
        return Math.max(MIN_BYTES, Long.highestOneBit((long) bytes - 1) << 1);
    }
}
