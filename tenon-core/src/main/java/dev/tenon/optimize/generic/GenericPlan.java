package dev.tenon.optimize.generic;

import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Parameter;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A physical plan that is right for any values of its {@link Parameter}s, since no rule has seen them. */
public final class GenericPlan {
    private final PhysicalPlan plan;

    private GenericPlan(PhysicalPlan plan) {
        this.plan = plan;
    }

    /**
     * Empty if a parameter lies where {@link #with} does not reach it, or if its value could have pruned tablets. The {@code
     * values} are any of the right types.
     */
    public static Optional<GenericPlan> of(PhysicalPlan plan, List<Literal> values) {
        GenericPlan generic = new GenericPlan(plan);
        boolean losesPruning = PhysicalPlans.nodes(plan, PhysicalScan.class).stream()
                .anyMatch(scan -> scan.source() instanceof PartitionedSource table
                        && table.layout().hasTablets()
                        && scan.lookup() == null
                        && hasParameter(scan));
        return losesPruning
                        || PhysicalPlans.nodesWithSubplans(generic.with(values)).stream()
                                .anyMatch(GenericPlan::hasParameter)
                ? Optional.empty()
                : Optional.of(generic);
    }

    /** The plan for one execution. */
    public PhysicalPlan with(List<Literal> values) {
        return rewrite(
                plan,
                expression -> Expressions.rewrite(
                        expression,
                        part -> part instanceof Parameter parameter ? values.get(parameter.index()) : part));
    }

    private static PhysicalPlan rewrite(PhysicalPlan old, UnaryOperator<Expression> rule) {
        PhysicalPlan node = old.withInputs(Lists.map(old.inputs(), input -> rewrite(input, rule)));
        if (node instanceof PhysicalScan scan) {
            IndexProbe.OfConstants lookup = scan.lookup();
            return new PhysicalScan(
                    scan.source(),
                    scan.alias(),
                    scan.columns(),
                    scan.fields(),
                    Lists.map(scan.filters(), rule),
                    scan.runtimeFilters(),
                    lookup == null
                            ? null
                            : new IndexProbe.OfConstants(lookup.probe(), rewriteKeys(lookup.keys(), rule)),
                    scan.rows());
        } else if (node instanceof PhysicalFilter filter) {
            return new PhysicalFilter(filter.input(), rule.apply(filter.condition()), filter.rows());
        } else if (node instanceof PhysicalProject project) {
            return new PhysicalProject(
                    project.input(),
                    Lists.map(project.assignments(), each -> new Assignment(each.column(), rule.apply(each.value()))),
                    project.rows());
        }
        return node;
    }

    private static PhysicalValues rewriteKeys(PhysicalValues keys, UnaryOperator<Expression> rule) {
        return new PhysicalValues(keys.columns(), Lists.map(keys.values(), row -> Lists.map(row, rule)), keys.rows());
    }

    private static boolean hasParameter(PhysicalPlan node) {
        List<Expression> evaluated = new ArrayList<>(node.expressions());
        Lists.concat(PhysicalPlans.filtersMade(node), PhysicalPlans.filtersUsed(node))
                .forEach(filter -> evaluated.addAll(filter.keys()));
        if (node instanceof PhysicalJoin join) {
            join.search().alternatives().forEach(arms -> evaluated.addAll(Lists.map(arms, JoinArm::condition)));
        }
        return evaluated.stream().anyMatch(Expressions::hasParameter);
    }
}
