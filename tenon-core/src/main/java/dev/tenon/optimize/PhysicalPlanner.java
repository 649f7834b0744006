package dev.tenon.optimize;

import static dev.tenon.expression.Expressions.columnsOf;
import static dev.tenon.expression.Expressions.conjuncts;
import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.layout.TabletPruner;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.JoinEstimates;
import dev.tenon.optimize.estimate.ScanEstimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.JoinPlanner;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.cost.IndexScans;
import dev.tenon.optimize.rewrite.RankFilterToTopN;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDecision;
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
import dev.tenon.plan.Placement;
import dev.tenon.plan.Recursion;
import dev.tenon.setting.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a rewritten logical plan into a physical one, estimating as it goes. It fuses filters into scans and limits into
 * sorts, and leaves joins to the {@link JoinPlanner}.
 */
final class PhysicalPlanner {
    private final OptimizerContext context;
    private final JoinPlanner joins;
    private final Map<Integer, Estimate> definitions = new HashMap<>();

    PhysicalPlanner(OptimizerContext context) {
        this.context = context;
        this.joins = new JoinPlanner(context, this::plan);
    }

    /** A plan with the same columns in the same order. */
    PhysicalPlan plan(LogicalPlan plan) {
        return plan(plan, Set.copyOf(plan.columns())).selecting(plan.columns());
    }

    /** A plan with at least those of the needed columns that the node has, in any order. */
    private Subplan plan(LogicalPlan node, Set<Column> needed) {
        context.cancellation().check();
        if (joins.handles(node)) {
            return joins.order(node, needed).plan();
        } else if (node instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (node instanceof Filter filter && filter.input() instanceof Window window) {
            boolean optimizes = context.settings().get(Setting.ENABLE_OPTIMIZER);
            return overInput(
                    filter,
                    window(
                            window,
                            optimizes ? RankFilterToTopN.limit(filter, window) : Limit.ALL,
                            inputColumns(filter, needed)));
        } else if (node instanceof Window window) {
            return window(window, Limit.ALL, needed);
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
                            scan.id(), scan.alias().name(), scan.columns(), scan.sources(), List.of(), estimate.rows()),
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
        return overInput(node, plan(LogicalPlans.inputs(node).get(0), inputColumns(node, needed)));
    }

    private static Subplan overInput(LogicalPlan node, Subplan input) {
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
            PhysicalPlan plan =
                    new PhysicalPlan.Aggregate(input.plan(), aggregate.keys(), aggregate.aggregates(), after.rows());
            return new Subplan(
                    plan, after, input.cost() + CostModel.grouping(before.rows(), after.rows(), aggregate.columns()));
        } else if (node instanceof Expand expand) {
            Estimate after = before.resized(before.rows() * expand.projections().size());
            return new Subplan(
                    new PhysicalPlan.Expand(input.plan(), expand.columns(), expand.projections(), after.rows()),
                    after,
                    input.cost());
        }
        if (node instanceof LogicalPlan.Distribute distribute) {
            return new Subplan(
                    new PhysicalPlan.Distribute(input.plan(), distribute.keys(), before.rows()), before, input.cost());
        }
        Limit limit = (Limit) node;
        Estimate after = Estimates.limit(before, limit.offset(), limit.count());
        return new Subplan(new PhysicalPlan.Limit(input.plan(), limit.offset(), limit.count(), after.rows()), after, 0);
    }

    /** Offers the joins beneath, and beneath a projection, to do part of the grouping. */
    private Subplan aggregate(Aggregate aggregate) {
        Project project = aggregate.input() instanceof Project computed
                ? computed
                : new Project(aggregate.input(), Lists.map(aggregate.input().columns(), Assignment::keep));
        Set<Column> read = inputColumns(aggregate, Set.of());
        if (!joins.handles(project.input())) {
            return overInput(aggregate, plan(aggregate.input(), read));
        }
        Project needed = new Project(
                project.input(), Lists.filter(project.assignments(), assignment -> read.contains(assignment.column())));
        Project keys = new Project(
                project.input(),
                Lists.filter(
                        project.assignments(), assignment -> aggregate.keys().contains(assignment.column())));
        JoinPlanner.Ordered ordered = joins.order(project.input(), inputColumns(needed, Set.of()));
        Map<Column, Expression> values = Nodes.definitions(project.assignments());
        List<AggregateCall> calls = ((Aggregate)
                        NodeMapper.mapExpressions(aggregate, value -> Expressions.substitute(value, values)))
                .aggregates();
        List<Expression> keyValues = LogicalPlans.expressions(keys);
        Optional<JoinPlanner.Grouped> eager = keyValues.stream().allMatch(Expressions::isDeterministic)
                ? ordered.grouped(keyValues, calls)
                : Optional.empty();
        return eager.map(grouped -> {
                    Aggregate last = new Aggregate(aggregate.input(), aggregate.keys(), grouped.aggregates());
                    Subplan groups = overInput(
                            last,
                            overInput(
                                    Nodes.keeping(
                                            keys,
                                            keys.input(),
                                            inputColumns(
                                                    new Aggregate(keys, List.of(), grouped.aggregates()), Set.of())),
                                    grouped.joins()));
                    return grouped.results().isEmpty()
                            ? groups
                            : overInput(Nodes.extend(last, grouped.results()), groups);
                })
                .orElseGet(() -> overInput(
                        aggregate,
                        aggregate.input() instanceof Project ? overInput(needed, ordered.plan()) : ordered.plan()));
    }

    private Subplan window(Window window, long top, Set<Column> needed) {
        Set<Column> read = inputColumns(window, needed);
        Subplan input = plan(window.input(), read);
        PhysicalPlan plan = new PhysicalPlan.Window(
                input.narrowed(read),
                window.partition(),
                window.order(),
                window.calls(),
                top,
                input.estimate().rows());
        return new Subplan(
                plan, Estimates.window(input.estimate(), window.partition(), window.calls()), sortingCost(input));
    }

    private Subplan scan(Scan scan, List<Expression> filters, Set<Column> needed) {
        if (scan.source() instanceof Recursion.Bound recursion) {
            Optimizer inner = new Optimizer(
                    context.settings(),
                    context.environment(),
                    context.columns(),
                    context.cancellation(),
                    context.hints());
            Recursion planned = new Recursion.Planned(
                    recursion.item(), inner.plan(recursion.start()), inner.plan(recursion.step()));
            return scan(new Scan(planned, scan.alias(), scan.columns(), scan.fields()), filters, needed);
        }
        Estimate estimate = ScanEstimates.of(scan, filters, context.environment());
        List<Column> columns = Lists.filter(scan.columns(), needed::contains);
        Map<Column, Integer> fields = Lists.zip(scan.columns(), scan.fields());
        fields.keySet().retainAll(Lists.concat(columns, columnsOf(filters)));
        TableSource source = scan.source() instanceof PartitionedSource table
                        && table.layout().hasTablets()
                ? table.only(new TabletPruner(table, fields, filters).byConstants())
                : scan.source();
        PhysicalPlan.Scan plan = new PhysicalPlan.Scan(
                source,
                scan.alias().name(),
                columns,
                Collections.unmodifiableMap(fields),
                filters,
                List.of(),
                null,
                estimate.rows());
        plan = context.settings().get(Setting.ENABLE_OPTIMIZER) ? IndexScans.choose(plan, context.columns()) : plan;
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
                new JoinDecision("written as ASOF, which only a merge serves", cost, List.of(), false),
                Placement.NONE,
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
                List.of(),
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
