package dev.tenon.optimize.join;

import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.optimize.join.cost.JoinDecisions;
import dev.tenon.optimize.join.cost.StreamingJoins;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.setting.Settings;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Marks the joins that can run bucket by bucket, and records for the others why they cannot. Rows stay partitioned by
 * their table's buckets through filters, projections, aggregations and windows on the bucket columns, colocated joins,
 * and {@link StreamingJoins} joins. Everything between a colocated join and its scans then runs once for each bucket.
 *
 * <pre>
 * Join[a.k = b.k]                   Join[a.k = b.k] (COLOCATE)
 *   Scan a, bucketed by k     =&gt;      Scan a, bucket n
 *   Scan b, bucketed by k             Scan b, bucket n
 * </pre>
 */
public final class Colocation {
    private static final String ONE_MACHINE = "the query runs on one machine";

    private final OptimizerContext context;

    private record Buckets(TableDefinition table, HashedColumns columns) {
        String describe() {
            return table.name() + " " + table.names(table.layout().bucketing().fields());
        }
    }

    private record Placed(PhysicalPlan plan, @Nullable Buckets buckets) {}

    public Colocation(OptimizerContext context) {
        this.context = context;
    }

    public PhysicalPlan apply(PhysicalPlan plan) {
        return place(plan).plan();
    }

    /** Whether two of the plans read tables that a join may find colocated. */
    static boolean hasTwoOfOneGroup(List<PhysicalPlan> plans) {
        List<TableDefinition> tables =
                plans.stream().flatMap(Colocation::bucketedTables).toList();
        return IntStream.range(0, tables.size())
                .anyMatch(one -> tables.subList(0, one).stream().anyMatch(other -> areAlike(tables.get(one), other)));
    }

    private Placed place(PhysicalPlan plan) {
        if (plan instanceof PhysicalScan scan) {
            return new Placed(scan, bucketsOf(scan));
        }
        List<Placed> inputs = Lists.map(plan.inputs(), this::place);
        PhysicalPlan node = plan.withInputs(Lists.map(inputs, Placed::plan));
        if (node instanceof PhysicalJoin join) {
            return place(join, inputs.get(0).buckets(), inputs.get(1).buckets());
        }
        Buckets below = inputs.size() == 1 ? inputs.get(0).buckets() : null;
        return new Placed(
                node,
                below == null
                        ? null
                        : below.columns()
                                .through(node)
                                .map(columns -> new Buckets(below.table(), columns))
                                .orElse(null));
    }

    private static @Nullable Buckets bucketsOf(PhysicalScan scan) {
        return bucketedTables(scan)
                .findFirst()
                .map(table ->
                        new Buckets(table, HashedColumns.of(scan, table.layout().bucketing())))
                .orElse(null);
    }

    private Placed place(PhysicalJoin join, @Nullable Buckets probe, @Nullable Buckets build) {
        Settings settings = context.settings();
        String obstacle = obstacle(join, probe, build);
        List<Placement.DistributionHint> hints = join.placement().hints();
        if (!settings.plansForCluster()) {
            hints.forEach(hint -> logOutcome(hint, obstacle));
        }
        JoinDistribution forced = JoinDistribution.forcedBy(settings);
        List<String> notes = forced == JoinDistribution.NONE || forced == JoinDistribution.COLOCATE
                ? List.of()
                : List.of("no " + forced.label() + ": " + ONE_MACHINE);
        if (probe == null || build == null || !obstacle.isEmpty()) {
            boolean expected = forced == JoinDistribution.COLOCATE
                    || bucketedTables(join).findAny().isPresent();
            return new Placed(
                    join.withPlacement(new Placement(JoinDistribution.NONE, expected ? obstacle : "", notes, hints)),
                    probe != null && StreamingJoins.passesThrough(join, settings) ? probe : null);
        }
        context.firedIf(Rule.COLOCATION, () -> !isDemanded(join));
        return new Placed(
                join.withPlacement(new Placement(JoinDistribution.COLOCATE, "", notes, hints)),
                new Buckets(probe.table(), probe.columns().joined(join.kind(), build.columns())));
    }

    /** Whether a hint or {@code join_distribution} asks for a colocated join, which holds even with the rule disabled. */
    private boolean isDemanded(PhysicalJoin join) {
        return JoinDistribution.forcedBy(context.settings()) == JoinDistribution.COLOCATE
                || join.placement().hints().stream().anyMatch(hint -> hint.distribution() == JoinDistribution.COLOCATE);
    }

    private void logOutcome(Placement.DistributionHint hint, String obstacle) {
        String reason = hint.distribution() == JoinDistribution.COLOCATE ? obstacle : ONE_MACHINE;
        if (reason.isEmpty()) {
            context.hints().used(hint.written());
        } else {
            context.hints().unused(hint.written(), reason);
        }
    }

    /** Why the join cannot be colocated; empty if it can. */
    private String obstacle(PhysicalJoin join, @Nullable Buckets probe, @Nullable Buckets build) {
        if (join.algorithm() == JoinAlgorithm.INDEX_NESTED_LOOP) {
            return "it looks up its keys in an index";
        } else if (probe == null || build == null) {
            PhysicalPlan side = probe == null ? join.probe() : join.build();
            return bucketedTables(side).findAny().isPresent()
                    ? "the rows of " + JoinDecisions.tables(side) + " have left their buckets"
                    : JoinDecisions.tables(side) + " has no hash buckets";
        } else if (!areAlike(probe.table(), build.table())) {
            return probe.table().name() + " and " + build.table().name() + " are not in one colocate group";
        }
        boolean paired =
                !probe.columns().keysPairing(join.keys(), build.columns()).isEmpty();
        boolean nullAware = join.keys().stream().anyMatch(key -> key.nulls() == JoinKey.NullRule.UNKNOWN);
        if (paired) {
            return context.enabled(Rule.COLOCATION) || isDemanded(join) ? "" : "the rule colocation is disabled";
        }
        return nullAware
                ? "a NULL key of IN or NOT IN has partners in every bucket"
                : "its keys do not pair the bucket columns of " + probe.describe() + " and " + build.describe()
                        + ", position by position";
    }

    /**
     * Whether two tables are bucketed alike. An equal name or group does not prove it: a temporary table can share
     * either with a table that is bucketed differently.
     */
    private static boolean areAlike(TableDefinition one, TableDefinition other) {
        Bucketing ours = one.layout().bucketing();
        Bucketing theirs = other.layout().bucketing();
        return (one.name().equals(other.name()) || ours.isInGroupOf(theirs))
                && ours.count() == theirs.count()
                && one.types(ours.fields()).equals(other.types(theirs.fields()));
    }

    private static Stream<TableDefinition> bucketedTables(PhysicalPlan plan) {
        return plan instanceof PhysicalScan scan
                        && scan.source() instanceof PartitionedSource table
                        && table.layout().bucketing().isHashed()
                ? Stream.of(table.definition())
                : plan.inputs().stream().flatMap(Colocation::bucketedTables);
    }
}
