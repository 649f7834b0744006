package dev.tenon.execute;

import dev.tenon.execute.join.SharedBuild;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.plan.PhysicalPlan;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What was made for a plan before it began, as for a task of a cluster.
 *
 * @param filters by their ids
 * @param builds gives the build side of a join whose build input need not run
 */
public record Prepared(Map<Integer, BuildKeys> filters, Function<PhysicalPlan.Join, Optional<SharedBuild>> builds) {
    static final Prepared NOTHING = new Prepared(Map.of(), join -> Optional.empty());
}
