package dev.tenon.advice;

import dev.tenon.advice.trial.MeasuredRun;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.Counter;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.type.Storage;
import java.util.List;

/** A measure of the work of a plan's joins, both predicted from the optimizer's estimates and counted in a run. */
enum JoinMetric {
    SCANS,
    ROWS_READ,
    COMPARISONS,
    TABLE_FETCHES,
    ROWS_SPILLED,
    ROWS_MOVED;

    private static final int TEXT_BYTES = 24;

    long measured(MeasuredRun run) {
        List<PhysicalPlan> joins = Lists.filter(
                PhysicalPlans.nodes(run.plan()),
                node -> node instanceof PhysicalJoin || node instanceof PhysicalMultiwayJoin);
        return switch (this) {
            case SCANS -> run.total(joins, Counter.OUTER_SCANS) + run.total(joins, Counter.INNER_SCANS);
            case ROWS_READ -> run.total(joins, Counter.ROWS_READ) + run.total(Counter.RUNTIME_FILTER_REJECTED);
            case COMPARISONS -> run.total(joins, Counter.COMPARISONS);
            case TABLE_FETCHES -> run.total(Counter.TABLE_FETCHES);
            case ROWS_SPILLED -> run.total(joins, Counter.ROWS_SPILLED);
            case ROWS_MOVED -> run.total(Counter.ROWS_MOVED);
        };
    }

    long predicted(PlannedQuery query) {
        if (this == ROWS_MOVED) {
            return Math.round(PhysicalPlans.nodes(query.predictedPlan(), PhysicalExchange.class).stream()
                    .mapToDouble(exchange -> exchange.movement().predictedRows())
                    .sum());
        }
        return Math.round(query.joins().stream()
                        .mapToDouble(join -> predicted(join, query.settings()))
                        .sum()
                + query.multiwayJoins().stream()
                        .mapToDouble(join -> predicted(join, query.settings()))
                        .sum());
    }

    private double predicted(PhysicalMultiwayJoin join, Settings settings) {
        double rows = join.inputs().stream().mapToDouble(PhysicalPlan::rows).sum();
        return switch (this) {
            case SCANS -> join.inputs().size();
            case ROWS_READ -> rows;
            case COMPARISONS ->
                join.variables().stream()
                        .mapToDouble(PhysicalMultiwayJoin.Variable::bindings)
                        .sum();
            case ROWS_SPILLED ->
                join.inputs().stream().mapToDouble(JoinMetric::bytes).sum() > memory(settings) ? rows : 0;
            case TABLE_FETCHES, ROWS_MOVED -> 0;
        };
    }

    private double predicted(PhysicalJoin join, Settings settings) {
        double outer = join.probe().rows();
        double inner = join.build().rows();
        IndexProbe lookup = join.search().lookup();
        return switch (this) {
            case SCANS -> 1 + innerScans(join, settings);
            case ROWS_READ -> outer + (lookup == null ? innerScans(join, settings) * inner : join.rows());
            case COMPARISONS -> comparisons(join);
            case TABLE_FETCHES -> lookup == null || lookup.index().isClustered() ? 0 : join.rows();
            case ROWS_SPILLED -> spills(join, settings) ? outer + inner : 0;
            case ROWS_MOVED -> 0;
        };
    }

    private static double innerScans(PhysicalJoin join, Settings settings) {
        return switch (join.algorithm()) {
            case INDEX_NESTED_LOOP -> 0;
            case NESTED_LOOP -> join.probe().rows();
            case BLOCK_NESTED_LOOP ->
                Math.ceil(
                        settings.get(Setting.JOIN_BUFFER_SIZE) == Setting.UNSET_SIZE
                                ? join.probe().rows() / settings.get(Setting.BATCH_SIZE)
                                : bytes(join.probe()) / settings.get(Setting.JOIN_BUFFER_SIZE));
            case HASH, GRACE_HASH, SORT_MERGE, RANGE, ASOF -> 1;
        };
    }

    private static double comparisons(PhysicalJoin join) {
        return join.algorithm().isNestedLoop()
                ? join.probe().rows() * join.build().rows()
                : join.rows();
    }

    private static long memory(Settings settings) {
        return Math.min(settings.get(Setting.JOIN_BUFFER_SIZE), settings.get(Setting.MEMORY_LIMIT));
    }

    private static boolean spills(PhysicalJoin join, Settings settings) {
        long memory = memory(settings);
        return switch (join.algorithm()) {
            case GRACE_HASH -> true;
            case HASH -> bytes(join.build()) > memory;
            case SORT_MERGE -> bytes(join.probe()) + bytes(join.build()) > memory;
            case NESTED_LOOP, BLOCK_NESTED_LOOP, INDEX_NESTED_LOOP, RANGE, ASOF -> false;
        };
    }

    private static double bytes(PhysicalPlan side) {
        return side.rows()
                * Math.max(
                        Long.BYTES,
                        side.columns().stream()
                                .mapToInt(column -> column.type().storage() == Storage.BYTES ? TEXT_BYTES : Long.BYTES)
                                .sum());
    }
}
