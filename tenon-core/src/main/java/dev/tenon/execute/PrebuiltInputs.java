package dev.tenon.execute;

import dev.tenon.execute.join.SharedBuild;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.plan.physical.PhysicalJoin;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The inputs of a plan that exist before it starts, as in a cluster task or a round of a recursion.
 *
 * @param filters the published runtime filters, by id
 * @param builds gives the build side of a join whose build input need not run
 * @param workTables by the ids of the recursions of which the plan is a step
 */
public record PrebuiltInputs(
        Map<Integer, BuildKeys> filters,
        Function<PhysicalJoin, Optional<SharedBuild>> builds,
        Map<Integer, Source> workTables) {
    static final PrebuiltInputs NOTHING = new PrebuiltInputs(Map.of(), join -> Optional.empty(), Map.of());
}
