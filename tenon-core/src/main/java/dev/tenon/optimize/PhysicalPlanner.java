package dev.tenon.optimize;

import static dev.tenon.expression.Expressions.columnsOf;
import static dev.tenon.expression.Expressions.conjuncts;
import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.layout.TabletPruner;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.EstimateAdjustments;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.ScanEstimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.inequality.AsOfJoinPlanning;
import dev.tenon.optimize.join.JoinPlanner;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.cost.IndexScans;
import dev.tenon.optimize.limit.LimitPlanner;
import dev.tenon.optimize.reduce.ReducingPlanner;
import dev.tenon.optimize.rewrite.RankFilterToTopN;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalRecursiveUnion;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.plan.logical.LogicalWorkTableScan;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalDistribute;
import dev.tenon.plan.physical.PhysicalExpand;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnionAll;
import dev.tenon.plan.physical.PhysicalUnnest;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns a rewritten logical plan into a physical one, with row estimates and costs. It fuses filters into scans, and
 * delegates joins to the {@link ReducingPlanner} and limits to the {@link LimitPlanner}.
 */
final class PhysicalPlanner {
    private final OptimizerContext context;
    private final JoinPlanner joins;
    private final LimitPlanner limits;
    private final ReducingPlanner reducing;
    private final RecursionPlanner recursions;
    private final EstimateAdjustments adjustments;
    private final Map<Integer, Estimate> definitions = new HashMap<>();

    PhysicalPlanner(OptimizerContext context, RecursionPlanner recursions, EstimateAdjustments adjustments) {
        this.adjustments = adjustments;
        this.context = context;
        this.joins = new JoinPlanner(context, this::plan);
        this.limits = new LimitPlanner(context, this::plan);
        this.reducing = new ReducingPlanner(context, joins, this::plan);
        this.recursions = recursions;
    }

    /** A plan with the same columns in the same order. */
    PhysicalPlan plan(LogicalPlan plan) {
        return plan(plan, Set.copyOf(plan.columns())).selecting(plan.columns());
    }

    /** Declares a WITH item that is planned elsewhere. */
    void define(int id, Estimate rows) {
        definitions.put(id, rows);
    }

    /** Plans a node so that it outputs at least those of its columns that are {@code needed}, in any order. */
    Subplan plan(LogicalPlan node, Set<Column> needed) {
        context.cancellation().check();
        return reducing.plan(node, needed).orElseGet(() -> node.accept(new NodePlanner(needed)));
    }

    /** Plans one node that is not part of a join graph. */
    private final class NodePlanner implements LogicalPlan.Visitor<Subplan> {
        private final Set<Column> needed;

        NodePlanner(Set<Column> needed) {
            this.needed = needed;
        }

        @Override
        public Subplan visitScan(LogicalScan scan) {
            return scan(scan, List.of(), needed);
        }

        @Override
        public Subplan visitValues(LogicalValues values) {
            int rows = values.rows().size();
            return new Subplan(new PhysicalValues(values.columns(), values.rows(), rows), Estimates.rows(rows), 0);
        }

        @Override
        public Subplan visitSharedScan(LogicalSharedScan scan) {
            Estimate estimate = Estimates.project(
                    requireNonNull(definitions.get(scan.id())), Nodes.assign(scan.columns(), scan.sources()));
            return new Subplan(
                    new PhysicalSharedScan(
                            scan.id(), scan.alias().name(), scan.columns(), scan.sources(), List.of(), estimate.rows()),
                    estimate,
                    0);
        }

        @Override
        public Subplan visitRecursiveUnion(LogicalRecursiveUnion union) {
            return recursions.union(union, List.of(), needed);
        }

        @Override
        public Subplan visitWorkTableScan(LogicalWorkTableScan scan) {
            return RecursionPlanner.workTableScan(scan, List.of(), needed);
        }

        @Override
        public Subplan visitFilter(LogicalFilter filter) {
            if (filter.input() instanceof LogicalScan scan) {
                return scan(scan, conjuncts(filter.condition()), needed);
            } else if (filter.input() instanceof LogicalRecursiveUnion union) {
                return recursions.union(union, conjuncts(filter.condition()), needed);
            } else if (filter.input() instanceof LogicalWorkTableScan scan) {
                return RecursionPlanner.workTableScan(scan, conjuncts(filter.condition()), needed);
            } else if (filter.input() instanceof LogicalWindow window) {
                long top = context.apply(
                        Rule.RANK_FILTER_TO_TOP_N, LogicalLimit.ALL, all -> RankFilterToTopN.limit(filter, window));
                return filter(filter, window(window, top, inputColumns(filter, needed)));
            }
            return filter(filter, inputOf(filter));
        }

        @Override
        public Subplan visitProject(LogicalProject project) {
            return project(project, inputOf(project));
        }

        @Override
        public Subplan visitUnnest(LogicalUnnest unnest) {
            Subplan input = inputOf(unnest);
            Estimate estimate = Estimates.unnest(input.estimate(), unnest);
            List<Column> passed = Lists.filter(input.plan().columns(), needed::contains);
            return new Subplan(
                    new PhysicalUnnest(
                            input.plan(),
                            passed,
                            unnest.lists(),
                            unnest.elements(),
                            unnest.ordinality(),
                            unnest.outer(),
                            estimate.rows()),
                    estimate,
                    input.cost() + estimate.rows());
        }

        @Override
        public Subplan visitExpand(LogicalExpand expand) {
            Subplan input = inputOf(expand);
            Estimate estimate = input.estimate()
                    .resized(input.estimate().rows() * expand.projections().size());
            return new Subplan(
                    new PhysicalExpand(input.plan(), expand.columns(), expand.projections(), estimate.rows()),
                    estimate,
                    input.cost());
        }

        @Override
        public Subplan visitAggregate(LogicalAggregate aggregate) {
            return group(aggregate, inputOf(aggregate));
        }

        @Override
        public Subplan visitWindow(LogicalWindow window) {
            return window(window, LogicalLimit.ALL, needed);
        }

        @Override
        public Subplan visitSort(LogicalSort sort) {
            return sort(sort, needed);
        }

        @Override
        public Subplan visitDistribute(LogicalDistribute distribute) {
            Subplan input = inputOf(distribute);
            return new Subplan(
                    new PhysicalDistribute(
                            input.plan(), distribute.keys(), input.estimate().rows()),
                    input.estimate(),
                    input.cost());
        }

        @Override
        public Subplan visitLimit(LogicalLimit limit) {
            return limits.plan(limit, needed);
        }

        @Override
        public Subplan visitJoin(LogicalJoin join) {
            return joins.order(join, needed).plan();
        }

        @Override
        public Subplan visitDependentJoin(LogicalDependentJoin join) {
            throw new IllegalStateException("Unnesting has left a dependent join");
        }

        @Override
        public Subplan visitAsOfJoin(LogicalAsOfJoin join) {
            return new AsOfJoinPlanning(context, PhysicalPlanner.this::plan, definitions::put)
                    .plan(join, needed, inputColumns(join, needed));
        }

        @Override
        public Subplan visitSetOperation(LogicalSetOperation operation) {
            return union(operation);
        }

        @Override
        public Subplan visitWith(LogicalWith with) {
            return with(with, needed);
        }

        private Subplan inputOf(LogicalPlan.Unary node) {
            return plan(node.input(), inputColumns(node, needed));
        }
    }

    private static Subplan filter(LogicalFilter filter, Subplan input) {
        Estimate estimate = Estimates.filter(input.estimate(), conjuncts(filter.condition()));
        return new Subplan(
                new PhysicalFilter(input.plan(), filter.condition(), estimate.rows()), estimate, input.cost());
    }

    private static Subplan project(LogicalProject project, Subplan input) {
        Estimate estimate = Estimates.project(input.estimate(), project.assignments());
        return new Subplan(
                new PhysicalProject(input.plan(), project.assignments(), estimate.rows()), estimate, input.cost());
    }

    private static Subplan group(LogicalAggregate aggregate, Subplan input) {
        Estimate estimate = Estimates.aggregate(input.estimate(), aggregate.keys());
        PhysicalPlan plan =
                new PhysicalAggregate(input.plan(), aggregate.keys(), aggregate.aggregates(), estimate.rows());
        double cost = CostModel.grouping(input.estimate().rows(), estimate.rows(), aggregate.columns());
        return new Subplan(plan, estimate, input.cost() + cost);
    }

    private Subplan window(LogicalWindow window, long top, Set<Column> needed) {
        Set<Column> read = inputColumns(window, needed);
        Subplan input = plan(window.input(), read);
        PhysicalPlan plan = new PhysicalWindow(
                input.pruned(read),
                window.partition(),
                window.order(),
                window.calls(),
                top,
                input.estimate().rows());
        return new Subplan(
                plan, Estimates.window(input.estimate(), window.partition(), window.calls()), sortingCost(input));
    }

    private Subplan scan(LogicalScan scan, List<Expression> filters, Set<Column> needed) {
        List<Column> columns = Lists.filter(scan.columns(), needed::contains);
        Map<Column, Integer> fields = Lists.zip(scan.columns(), scan.fields());
        fields.keySet().retainAll(Lists.concat(columns, columnsOf(filters)));
        TableSource source = scan.source() instanceof PartitionedSource table
                        && table.layout().hasTablets()
                ? table.only(new TabletPruner(table, fields, filters).byConstants(context.environment()))
                : scan.source();
        Estimate estimate = ScanEstimates.of(scan, source, fields, filters, context.environment(), adjustments);
        PhysicalScan plan = new PhysicalScan(
                source,
                scan.alias().name(),
                columns,
                Collections.unmodifiableMap(fields),
                filters,
                List.of(),
                null,
                estimate.rows());
        plan = context.apply(Rule.INDEX_SCANS, plan, full -> IndexScans.choose(full, context.columns()));
        return new Subplan(plan, estimate, estimate.rows() * CostModel.width(columns) * CostModel.READ_VALUE);
    }

    private Subplan sort(LogicalSort sort, Set<Column> needed) {
        Set<Column> read = inputColumns(sort, needed);
        Subplan input = plan(sort.input(), read);
        Estimate estimate = input.estimate();
        return new Subplan(
                new PhysicalSort(input.pruned(read), sort.keys(), 0, LogicalLimit.ALL, estimate.rows()),
                estimate,
                sortingCost(input));
    }

    private Subplan union(LogicalSetOperation union) {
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
        return new Subplan(new PhysicalUnionAll(List.copyOf(plans), union.columns(), estimate.rows()), estimate, cost);
    }

    private Subplan with(LogicalWith with, Set<Column> needed) {
        Set<Column> shared = new HashSet<>();
        for (LogicalPlan node : LogicalPlans.nodes(with.body())) {
            if (node instanceof LogicalSharedScan scan && scan.id() == with.id()) {
                shared.addAll(scan.sources());
            }
        }
        Subplan definition = plan(with.definition(), shared);
        definitions.put(with.id(), definition.estimate());
        Subplan body = plan(with.body(), needed);
        PhysicalPlan plan = new PhysicalWith(
                with.id(),
                with.name(),
                definition.pruned(shared),
                List.of(),
                body.plan(),
                body.plan().rows());
        return new Subplan(plan, body.estimate(), body.cost());
    }

    private static Set<Column> inputColumns(LogicalPlan node, Set<Column> needed) {
        Set<Column> read = new HashSet<>(columnsOf(node.expressions()));
        if (Plans.passesColumns(node)) {
            read.addAll(needed);
        }
        return read;
    }

    /** Assumes that sorting a row costs as much as inserting it into a hash table. */
    private static double sortingCost(Subplan input) {
        double rows = input.estimate().rows();
        return input.cost()
                + rows * (CostModel.BUILD_ROW + CostModel.width(input.plan().columns())) * CostModel.cachePenalty(rows);
    }
}
