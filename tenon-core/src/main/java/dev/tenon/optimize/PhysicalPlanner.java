package dev.tenon.optimize;

import static dev.tenon.expression.Expressions.columnsOf;
import static dev.tenon.expression.Expressions.conjuncts;
import static java.util.Objects.requireNonNull;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.Environment;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.JoinEstimates;
import dev.tenon.optimize.estimate.ScanEstimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.CostModel;
import dev.tenon.optimize.join.JoinPlanner;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Choice;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Aggregate;
import dev.tenon.plan.LogicalPlan.AsOfJoin;
import dev.tenon.plan.LogicalPlan.Expand;
import dev.tenon.plan.LogicalPlan.Filter;
import dev.tenon.plan.LogicalPlan.Limit;
import dev.tenon.plan.LogicalPlan.Project;
import dev.tenon.plan.LogicalPlan.Scan;
import dev.tenon.plan.LogicalPlan.SetOperation;
import dev.tenon.plan.LogicalPlan.SharedScan;
import dev.tenon.plan.LogicalPlan.Sort;
import dev.tenon.plan.LogicalPlan.Values;
import dev.tenon.plan.LogicalPlan.Window;
import dev.tenon.plan.LogicalPlan.With;
import dev.tenon.plan.LogicalPlans;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.setting.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns a rewritten logical plan into a physical one, estimating as it goes. It fuses filters into scans and limits into
 * sorts, and leaves joins to the {@link JoinPlanner}.
 */
final class PhysicalPlanner {
    private final Environment environment;
    private final Cancellation cancellation;
    private final JoinPlanner joins;
    private final Map<Integer, Estimate> definitions = new HashMap<>();

    PhysicalPlanner(Settings settings, Environment environment, ColumnFactory columns, Cancellation cancellation) {
        this.environment = environment;
        this.cancellation = cancellation;
        this.joins = new JoinPlanner(settings, columns, cancellation, this::plan);
    }

    /** A plan with the same columns in the same order. */
    PhysicalPlan plan(LogicalPlan plan) {
        return plan(plan, Set.copyOf(plan.columns())).selecting(plan.columns());
    }

    /** A plan with at least those of the needed columns that the node has, in any order. */
    private Subplan plan(LogicalPlan node, Set<Column> needed) {
        cancellation.check();
        if (joins.handles(node)) {
            return joins.plan(node, needed);
        } else if (node instanceof Scan scan) {
            return scan(scan, List.of(), needed);
        } else if (node instanceof Filter filter && filter.input() instanceof Scan scan) {
            return scan(scan, conjuncts(filter.condition()), needed);
        } else if (node instanceof Values values) {
            int rows = values.rows().size();
            return new Subplan(new PhysicalPlan.Values(values.columns(), values.rows(), rows), Estimates.rows(rows), 0);
        } else if (node instanceof SharedScan scan) {
            Estimate estimate = Estimates.project(
                    requireNonNull(definitions.get(scan.id())), Nodes.assign(scan.columns(), scan.sources()));
            return new Subplan(
                    new PhysicalPlan.SharedScan(
                            scan.id(), scan.alias().name(), scan.columns(), scan.sources(), estimate.rows()),
                    estimate,
                    0);
        } else if (node instanceof AsOfJoin join) {
            return asOfJoin(join, needed);
        } else if (node instanceof With with) {
            return with(with, needed);
        } else if (node instanceof SetOperation union) {
            return union(union);
        } else if (node instanceof Limit limit && limit.input() instanceof Sort sort) {
            return sort(sort, limit.offset(), limit.count(), needed);
        } else if (node instanceof Sort sort) {
            return sort(sort, 0, Limit.ALL, needed);
        }
        Set<Column> read = inputColumns(node, needed);
        return overInput(node, plan(LogicalPlans.inputs(node).get(0), read), read);
    }

    private static Subplan overInput(LogicalPlan node, Subplan input, Set<Column> read) {
        Estimate before = input.estimate();
        if (node instanceof Filter filter) {
            Estimate after = Estimates.filter(before, conjuncts(filter.condition()));
            return new Subplan(
                    new PhysicalPlan.Filter(input.plan(), filter.condition(), after.rows()), after, input.cost());
        } else if (node instanceof Project project) {
            Estimate after = Estimates.project(before, project.assignments());
            return new Subplan(
                    new PhysicalPlan.Project(input.plan(), project.assignments(), after.rows()), after, input.cost());
        } else if (node instanceof Aggregate aggregate) {
            Estimate after = Estimates.aggregate(before, aggregate.keys());
            double grouping =
                    before.rows() + after.rows() * (CostModel.BUILD_ROW + CostModel.width(aggregate.columns()));
            PhysicalPlan plan =
                    new PhysicalPlan.Aggregate(input.plan(), aggregate.keys(), aggregate.aggregates(), after.rows());
            return new Subplan(plan, after, input.cost() + grouping * CostModel.cachePenalty(after.rows()));
        } else if (node instanceof Window window) {
            PhysicalPlan plan = new PhysicalPlan.Window(
                    input.narrowed(read), window.partition(), window.order(), window.calls(), before.rows());
            return new Subplan(plan, Estimates.window(before, window.partition(), window.calls()), sortingCost(input));
        } else if (node instanceof Expand expand) {
            Estimate after = before.resized(before.rows() * expand.projections().size());
            return new Subplan(
                    new PhysicalPlan.Expand(input.plan(), expand.columns(), expand.projections(), after.rows()),
                    after,
                    input.cost());
        }
        Limit limit = (Limit) node;
        Estimate after = Estimates.limit(before, limit.offset(), limit.count());
        return new Subplan(new PhysicalPlan.Limit(input.plan(), limit.offset(), limit.count(), after.rows()), after, 0);
    }

    private Subplan scan(Scan scan, List<Expression> filters, Set<Column> needed) {
        Estimate estimate = ScanEstimates.of(scan, filters, environment);
        List<Column> columns = Lists.filter(scan.columns(), needed::contains);
        Map<Column, Integer> fields = Lists.zip(scan.columns(), scan.fields());
        fields.keySet().retainAll(Lists.concat(columns, columnsOf(filters)));
        PhysicalPlan plan = new PhysicalPlan.Scan(
                scan.source(),
                scan.alias().name(),
                columns,
                Collections.unmodifiableMap(fields),
                filters,
                List.of(),
                estimate.rows());
        return new Subplan(plan, estimate, estimate.rows() * CostModel.width(columns) * CostModel.READ_VALUE);
    }

    private Subplan sort(Sort sort, long offset, long count, Set<Column> needed) {
        Set<Column> read = inputColumns(sort, needed);
        Subplan input = plan(sort.input(), read);
        Estimate estimate = Estimates.limit(input.estimate(), offset, count);
        return new Subplan(
                new PhysicalPlan.Sort(input.narrowed(read), sort.keys(), offset, count, estimate.rows()),
                estimate,
                sortingCost(input));
    }

    private Subplan asOfJoin(AsOfJoin join, Set<Column> needed) {
        Set<Column> read = inputColumns(join, needed);
        Subplan left = plan(join.left(), read);
        Subplan right = plan(join.right(), read);
        Estimate estimate = JoinEstimates.of(JoinKind.SINGLE, left.estimate(), right.estimate(), List.of(), List.of());
        double cost = sortingCost(left) + sortingCost(right);
        PhysicalPlan plan = new PhysicalPlan.Join(
                JoinAlgorithm.ASOF,
                join.kind(),
                left.narrowed(read),
                right.narrowed(read),
                join.search(),
                Literal.TRUE,
                null,
                Lists.filter(join.columns(), needed::contains),
                List.of(),
                new Choice("written as ASOF, which only a merge serves", cost, List.of()),
                estimate.rows());
        return new Subplan(plan, estimate, cost);
    }

    private Subplan union(SetOperation union) {
        List<PhysicalPlan> plans = new ArrayList<>();
        List<Estimate> estimates = new ArrayList<>();
        double cost = 0;
        for (LogicalPlan branch : union.inputs()) {
            Subplan input = plan(branch, Set.copyOf(branch.columns()));
            plans.add(input.selecting(branch.columns()));
            estimates.add(Estimates.project(input.estimate(), Nodes.assign(union.columns(), branch.columns())));
            cost += input.cost();
        }
        Estimate estimate = Estimates.union(estimates);
        return new Subplan(
                new PhysicalPlan.UnionAll(List.copyOf(plans), union.columns(), estimate.rows()), estimate, cost);
    }

    private Subplan with(With with, Set<Column> needed) {
        Set<Column> shared = new HashSet<>();
        for (LogicalPlan node : LogicalPlans.nodes(with.body())) {
            if (node instanceof SharedScan scan && scan.id() == with.id()) {
                shared.addAll(scan.sources());
            }
        }
        Subplan definition = plan(with.definition(), shared);
        definitions.put(with.id(), definition.estimate());
        Subplan body = plan(with.body(), needed);
        PhysicalPlan plan = new PhysicalPlan.With(
                with.id(),
                with.name(),
                definition.narrowed(shared),
                body.plan(),
                body.plan().rows());
        return new Subplan(plan, body.estimate(), body.cost());
    }

    private static Set<Column> inputColumns(LogicalPlan node, Set<Column> needed) {
        Set<Column> read = new HashSet<>(columnsOf(LogicalPlans.expressions(node)));
        if (Plans.passesColumns(node)) {
            read.addAll(needed);
        }
        return read;
    }

    /** Sorting a row is taken to cost what holding it in a hash table does. */
    private static double sortingCost(Subplan input) {
        double rows = input.estimate().rows();
        return input.cost()
                + rows * (CostModel.BUILD_ROW + CostModel.width(input.plan().columns())) * CostModel.cachePenalty(rows);
    }
}
