package dev.tenon.advice.check;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.ScannedColumn;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.advice.fix.OptimizerOverride;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.error.ByteSize;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.profile.Counter;
import java.util.List;
import java.util.Optional;

/** Finds joins that shuffle a stored table, which would not move if it were bucketed by the join keys. */
record AvoidableShuffleCheck(QueryAnalysis analysis) {
    List<Finding> find() {
        return Checks.each(analysis.joins(), this::check);
    }

    private Optional<Finding> check(MeasuredJoin join) {
        long moved = analysis.run().total(join.exchanges(), Counter.ROWS_MOVED);
        boolean shuffled = join.distribution() == JoinDistribution.SHUFFLE;
        if ((!shuffled && join.distribution() != JoinDistribution.BUCKET_SHUFFLE)
                || !analysis.isSignificant(moved)
                || join.planned().keys().stream().anyMatch(key -> key.nulls() == JoinKey.NullRule.UNKNOWN)) {
            return Optional.empty();
        }
        String evidence = Finding.sentence(
                "%s moves %s rows (%s) between nodes",
                join, moved, ByteSize.format(analysis.run().total(join.exchanges(), Counter.BYTES_MOVED)));
        double timeShare = analysis.run()
                .timeShare(Lists.concat(
                        join.exchanges(),
                        join.exchanges().stream()
                                .flatMap(exchange -> exchange.inputs().stream())
                                .toList()));
        Optional<OptimizerOverride> cause = OptimizerOverride.findCause(
                analysis, query -> colocated(query) > colocated(analysis.trial().query()));
        if (cause.isPresent()) {
            return Optional.of(new Finding(
                    Finding.Kind.AVOIDABLE_SHUFFLE,
                    timeShare,
                    evidence + ", because of " + cause.get().description() + ".",
                    cause.get().undo()));
        }
        List<ScannedColumn> larger = bucketableKeys(join.larger());
        List<ScannedColumn> smaller = bucketableKeys(join.opposite(join.larger()));
        boolean both = !larger.isEmpty()
                && Lists.map(larger, ScannedColumn::type).equals(Lists.map(smaller, ScannedColumn::type))
                && !larger.get(0)
                        .table()
                        .definition()
                        .name()
                        .equals(smaller.get(0).table().definition().name());
        if (larger.isEmpty() || (!both && (!shuffled || isBucketedBy(larger))) || isSkewed(join.larger())) {
            return Optional.empty();
        }
        FixBuilder builder = new FixBuilder(analysis);
        TableDefinition table = larger.get(0).table().definition();
        Bucketing old = table.layout().bucketing();
        int count = old.count() > 1 ? old.count() : Bucketing.DEFAULT_COUNT;
        String group = !both
                ? ""
                : isBucketedBy(larger) && !old.group().isEmpty()
                        ? old.group()
                        : table.name().name() + "_by_" + larger.get(0).name();
        for (List<ScannedColumn> keys : both ? List.of(larger, smaller) : List.of(larger)) {
            builder.rebuild(keys.get(0).table())
                    .bucket(new Bucketing(Lists.map(keys, ScannedColumn::field), count, group));
        }
        return Optional.of(new Finding(
                Finding.Kind.AVOIDABLE_SHUFFLE,
                timeShare,
                evidence
                        + (both
                                ? ". In one colocate group, bucketed by the keys, neither table moves."
                                : ". Bucketed by its key, " + table.name() + " stays where it is."),
                builder.build()));
    }

    /** The side's key columns, if it is a single stored table that can be bucketed by them; otherwise empty. */
    private List<ScannedColumn> bucketableKeys(MeasuredJoin.Side side) {
        List<ScannedColumn> keys = side.keys().stream()
                .flatMap(key -> analysis.lineage().bareOriginOf(key).stream())
                .filter(origin ->
                        origin.table().catalogTable() != null && !origin.type().isFloatingPoint())
                .distinct()
                .toList();
        return side.scan().isPresent() && keys.size() == side.keys().size() ? keys : List.of();
    }

    /** Bucketing by a hot key would trade the shuffle for one long task. */
    private boolean isSkewed(MeasuredJoin.Side side) {
        return analysis.diagnostics().mostFrequent(side.plan(), side.keys(), 1).stream()
                .anyMatch(key -> key.rows() > side.rows() / Bucketing.DEFAULT_COUNT);
    }

    private static boolean isBucketedBy(List<ScannedColumn> keys) {
        return keys.get(0)
                .table()
                .definition()
                .layout()
                .bucketing()
                .fields()
                .equals(Lists.map(keys, ScannedColumn::field));
    }

    private static long colocated(PlannedQuery query) {
        return query.joins().stream().filter(PhysicalJoin::isColocated).count();
    }
}
