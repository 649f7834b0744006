package dev.tenon.cluster.plan;

import dev.tenon.expression.Column;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.physical.PhysicalJoin;
import java.util.List;

/** Copies of a join with swapped sides, another kind or another distribution. */
final class JoinVariants {
    private JoinVariants() {}

    /** Whether {@link #mirrored} gives the same rows. */
    static boolean hasMirror(PhysicalJoin join) {
        return join.kind().mirrored().isPresent()
                && join.algorithm() != JoinAlgorithm.ASOF
                && join.algorithm() != JoinAlgorithm.INDEX_NESTED_LOOP;
    }

    /** The join with its sides swapped, and without its runtime filters. */
    static PhysicalJoin mirrored(PhysicalJoin join) {
        Placement placement = join.placement();
        return new PhysicalJoin(
                join.algorithm(),
                join.kind().mirrored().orElseThrow(),
                /* probe= */ join.build(),
                /* build= */ join.probe(),
                join.search().mirrored(),
                join.residual(),
                null,
                join.columns(),
                List.of(),
                join.decision(),
                new Placement(
                        placement.distribution(),
                        placement.reason(),
                        placement.notes(),
                        Lists.map(placement.hints(), Placement.DistributionHint::mirrored)),
                join.rows());
    }

    /** The join with the same inputs and condition, but another kind and other output columns. */
    static PhysicalJoin withKind(PhysicalJoin join, JoinKind kind, List<Column> columns, double rows) {
        return new PhysicalJoin(
                join.algorithm(),
                kind,
                join.probe(),
                join.build(),
                join.search(),
                join.residual(),
                join.mark(),
                columns,
                join.runtimeFilters(),
                join.decision(),
                join.placement(),
                rows);
    }

    static PhysicalJoin withDistribution(PhysicalJoin join, JoinDistribution distribution, List<String> notes) {
        return join.withPlacement(join.placement().as(distribution, notes));
    }
}
