package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Mark;
import dev.tenon.plan.Placement;
import dev.tenon.plan.RuntimeFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join. {@code build} is the right side of the join kind, and {@code probe} the left. A pair matches if the search
 * finds it and {@code residual} is true.
 *
 * @param mark present for a mark join. Its test omits the null-aware keys, which are in the search.
 * @param columns any subset of those that the kind outputs
 * @param runtimeFilters built from the build side; the scans that use them wait for it
 */
public record PhysicalJoin(
        JoinAlgorithm algorithm,
        JoinKind kind,
        PhysicalPlan probe,
        PhysicalPlan build,
        JoinSearch search,
        Expression residual,
        @Nullable Mark mark,
        List<Column> columns,
        List<RuntimeFilter> runtimeFilters,
        JoinDecision decision,
        Placement placement,
        double rows)
        implements PhysicalPlan {
    public PhysicalJoin withInputs(PhysicalPlan newProbe, PhysicalPlan newBuild) {
        return new PhysicalJoin(
                algorithm,
                kind,
                newProbe,
                newBuild,
                search,
                residual,
                mark,
                columns,
                runtimeFilters,
                decision,
                placement,
                rows);
    }

    public PhysicalJoin withRuntimeFilters(List<RuntimeFilter> other) {
        return new PhysicalJoin(
                algorithm, kind, probe, build, search, residual, mark, columns, other, decision, placement, rows);
    }

    public PhysicalJoin withPlacement(Placement other) {
        return new PhysicalJoin(
                algorithm, kind, probe, build, search, residual, mark, columns, runtimeFilters, decision, other, rows);
    }

    public PhysicalJoin withColumns(List<Column> other) {
        return new PhysicalJoin(
                algorithm,
                kind,
                probe,
                build,
                search,
                residual,
                mark,
                other,
                runtimeFilters,
                decision,
                placement,
                rows);
    }

    public PhysicalJoin withAlgorithm(JoinAlgorithm other) {
        return new PhysicalJoin(
                other, kind, probe, build, search, residual, mark, columns, runtimeFilters, decision, placement, rows);
    }

    public boolean isColocated() {
        return placement.distribution() == JoinDistribution.COLOCATE;
    }

    public List<JoinKey> keys() {
        return search.keys();
    }

    @Override
    public List<PhysicalPlan> inputs() {
        return List.of(probe, build);
    }

    @Override
    public PhysicalJoin withInputs(List<PhysicalPlan> inputs) {
        return withInputs(inputs.get(0), inputs.get(1));
    }

    @Override
    public List<Expression> expressions() {
        return mark == null ? List.of(residual) : List.of(residual, mark.test());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitJoin(this);
    }
}
