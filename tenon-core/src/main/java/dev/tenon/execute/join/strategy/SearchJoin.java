package dev.tenon.execute.join.strategy;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.alternatives.Operands;
import dev.tenon.execute.join.alternatives.Search;
import dev.tenon.execute.join.alternatives.Searches;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.type.Type;
import java.util.List;

/**
 * The plan of one join of a {@link UnionJoin}. It outputs no unmatched row, since another search may match it:
 *
 * <pre>
 * whole join             this join            its columns
 * semi or anti           left semi            the number of the row
 * mark                   mark                 the number of the probe row, and the mark
 * any other              inner                the numbers of both rows, and the whole join's columns
 * </pre>
 */
record SearchJoin(PhysicalJoin whole, Searches searches, Search search) {
    static List<Type> typesOfCopy(Operands side) {
        return Lists.concat(Layouts.types(side.layout()), List.of(Type.BIGINT));
    }

    boolean isPartitioned() {
        return !search.keys().isEmpty();
    }

    /** A right semi join would have its rows only once all threads had finished, so it runs as a left one. */
    boolean swapsSides() {
        return !whole.kind().outputsLeft();
    }

    PhysicalJoin plan() {
        int leastId = Lists.concat(searches.probe().layout(), searches.build().layout()).stream()
                .mapToInt(Column::id)
                .reduce(0, Math::min);
        Column probeNumber = new Column(leastId - 1, "probe row", Type.BIGINT);
        Column buildNumber = new Column(leastId - 2, "build row", Type.BIGINT);
        PhysicalPlan probe = copy(searches.probe(), probeNumber, whole.probe());
        PhysicalPlan build = copy(searches.build(), buildNumber, whole.build());
        JoinKind kind = switch (whole.kind()) {
            case LEFT_SEMI, LEFT_ANTI, RIGHT_SEMI, RIGHT_ANTI -> JoinKind.LEFT_SEMI;
            case MARK -> JoinKind.MARK;
            case INNER, LEFT, RIGHT, FULL, SINGLE -> JoinKind.INNER;
        };
        List<Column> columns = switch (kind) {
            case LEFT_SEMI -> List.of(swapsSides() ? buildNumber : probeNumber);
            case MARK -> List.of(probeNumber, requireNonNull(whole.mark()).column());
            default -> Lists.concat(List.of(probeNumber, buildNumber), whole.columns());
        };
        JoinSearch searched = searched();
        return new PhysicalJoin(
                searched.inequalities().isEmpty() ? JoinAlgorithm.HASH : JoinAlgorithm.RANGE,
                kind,
                swapsSides() ? build : probe,
                swapsSides() ? probe : build,
                swapsSides() ? searched.mirrored() : searched,
                Expressions.and(Lists.concat(search.residual(false), List.of(whole.residual()))),
                whole.mark(),
                columns,
                List.of(),
                whole.decision(),
                whole.placement(),
                whole.rows());
    }

    /** Within a partition, the inequalities are again searched only if one of its keys has many rows. */
    private JoinSearch searched() {
        if (!isPartitioned() && !search.bounds().isEmpty() && !search.isBox()) {
            return new JoinSearch(whole.keys(), search.bounds(), List.of());
        }
        JoinArm rest = search.arms().withoutEqualities();
        return new JoinSearch(
                Lists.concat(whole.keys(), search.keys()),
                List.of(),
                rest.comparesSides() ? List.of(List.of(rest)) : List.of());
    }

    /** A stand-in for the copied rows, of which a join reads only the columns. */
    private static PhysicalPlan copy(Operands side, Column number, PhysicalPlan original) {
        return new PhysicalValues(Lists.concat(side.layout(), List.of(number)), List.of(), original.rows());
    }
}
