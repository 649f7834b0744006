package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.TableReference;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.catalog.Index;
import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.statistics.ColumnStatistics;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Finds joined tables whose bucket columns put most rows into a few buckets. */
record BucketSkewCheck(QueryAnalysis analysis) {
    /** A bucket is skewed at this many times the average of the others. */
    private static final int FACTOR = 3;

    List<Finding> find() {
        return analysis.joins().isEmpty() ? List.of() : Checks.each(analysis.scans(), this::check);
    }

    private Optional<Finding> check(PhysicalScan scan) {
        TableReference reference = analysis.lineage().tableOf(scan);
        Bucketing bucketing = reference.definition().layout().bucketing();
        if (!(reference.unprunedSource() instanceof PartitionedSource table)
                || !bucketing.isHashed()
                || bucketing.count() < 2
                || !analysis.isSignificant(analysis.counter(scan, Counter.ROWS_READ))) {
            return Optional.empty();
        }
        long[] rows = new long[bucketing.count()];
        table.splits().forEach(split -> rows[table.tabletOf(split).bucket()] += split.rowCount());
        long largest = Arrays.stream(rows).max().orElseThrow();
        long average = (table.rowCount() - largest) / (rows.length - 1);
        if (largest < FACTOR * average || !analysis.isSignificant(largest)) {
            return Optional.empty();
        }
        FixBuilder builder = new FixBuilder(analysis);
        builder.rebuild(reference).bucket(new Bucketing(evenFields(table), bucketing.count(), ""));
        List<PhysicalPlan> work = new ArrayList<>(analysis.executedScans(scan));
        analysis.joins().stream()
                .filter(join -> join.distribution() == JoinDistribution.COLOCATE
                        || join.distribution() == JoinDistribution.BUCKET_SHUFFLE)
                .forEach(join -> work.addAll(join.executed()));
        return Optional.of(new Finding(
                Finding.Kind.UNEVEN_BUCKETS,
                analysis.run().timeShare(work),
                Finding.sentence(
                        "Hashed by %s, %s has %s of its %s rows in one bucket, and %s in each of the %s others on average.%s",
                        reference.definition().names(bucketing.fields()),
                        reference.source().name(),
                        largest,
                        table.rowCount(),
                        average,
                        rows.length - 1,
                        bucketing.group().isEmpty() ? "" : " The fix takes it out of its colocate group."),
                builder.build()));
    }

    /**
     * Better bucket columns: a unique key, or else the most distinct column without frequent values. Empty means random
     * bucketing.
     */
    private static List<Integer> evenFields(PartitionedSource table) {
        Optional<List<Integer>> unique = table.definition().indexes().stream()
                .filter(Index::isUnique)
                .map(Index::fields)
                .findFirst();
        IntFunction<ColumnStatistics> statistics = table.sample()::statistics;
        return unique.orElseGet(() -> IntStream.range(0, table.fields().size())
                .filter(field -> !table.fields().get(field).type().isFloatingPoint()
                        && statistics.apply(field).frequent().isEmpty()
                        && statistics.apply(field).nullShare() < 0.01)
                .filter(field -> statistics.apply(field).distinct()
                        >= 100.0 * table.layout().bucketing().count())
                .boxed()
                .max(Comparator.comparingDouble(field -> statistics.apply(field).distinct()))
                .stream()
                .toList());
    }
}
