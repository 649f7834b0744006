package dev.tenon.optimize.replan;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.join.cost.JoinDecisions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.Alias;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnionAll;
import dev.tenon.plan.physical.PhysicalUnnest;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * Turns the unfinished part of a physical plan back into logical nodes, and has those planned. It starts from the physical
 * plan because only that has the finished inputs as subtrees, with the columns and partial aggregates that they hold.
 *
 * <p>Scans, filters, projections, aggregations, unions and plain joins become logical. Every other node stays as it is, over
 * inputs that are planned by themselves, and the planner sees it as a WITH item; so this class need not know its kind. Runtime
 * filters and the materializations of predicate transfer are dropped, and are chosen afresh.
 */
public final class RemainingPlan {
    private final IdentityHashMap<PhysicalPlan, Estimate> finished;
    private final ColumnFactory ids;
    private final BiFunction<LogicalPlan, Set<Column>, Subplan> planner;
    private final BiConsumer<Integer, Estimate> declarations;
    /** Each item reads only those before it, and finished ones. */
    private final List<Item> unfinishedItems = new ArrayList<>();

    private final List<Item> finishedItems = new ArrayList<>();
    /** The definitions of predicate transfer that have not run, by id. */
    private final Map<Integer, PhysicalPlan> undone = new HashMap<>();
    /** The filters of the joins whose build sides have finished. */
    private final IdentityHashMap<PhysicalPlan, List<RuntimeFilter>> published = new IdentityHashMap<>();

    /**
     * A WITH item of the new plan.
     *
     * @param inlines whether it stands for a node, and takes the place of its reader if it has only one
     */
    private record Item(int id, String name, PhysicalPlan definition, boolean inlines) {}

    /**
     * Takes the finished nodes with the estimates of their rows.
     *
     * @param planner plans a node so that it outputs at least the given columns
     * @param declarations tells the planner the id and the estimate of a WITH item
     */
    public RemainingPlan(
            IdentityHashMap<PhysicalPlan, Estimate> finished,
            ColumnFactory ids,
            BiFunction<LogicalPlan, Set<Column>, Subplan> planner,
            BiConsumer<Integer, Estimate> declarations) {
        this.finished = finished;
        this.ids = ids;
        this.planner = planner;
        this.declarations = declarations;
    }

    /** The new plan. {@code finish} is applied to all of it but the finished inputs. */
    public PhysicalPlan plan(PhysicalPlan old, UnaryOperator<PhysicalPlan> finish) {
        PhysicalPlan plan = planned(old).plan();
        for (int index = unfinishedItems.size() - 1; index >= 0; index--) {
            Item item = unfinishedItems.get(index);
            plan = item.inlines() && readers(plan, item.id()) == 1 ? inline(plan, item) : with(item, List.of(), plan);
        }
        plan = finish.apply(plan);
        Set<Integer> applied = new HashSet<>();
        finishedItems.forEach(item -> applied.addAll(PhysicalPlans.filtersFromOutside(item.definition())));
        for (int index = finishedItems.size() - 1; index >= 0; index--) {
            Item item = finishedItems.get(index);
            // For the profile, which names the source of each filter that a finished scan has applied.
            List<RuntimeFilter> filters = Lists.filter(
                    published.getOrDefault(item.definition(), List.of()), filter -> applied.contains(filter.id()));
            plan = with(item, filters, plan);
        }
        return plan;
    }

    /** A new plan for the node, with the same columns in the same order. */
    private Subplan planned(PhysicalPlan node) {
        return planned(logical(node), node.columns());
    }

    private Subplan planned(LogicalPlan node, List<Column> columns) {
        Subplan plan = planner.apply(node, Set.copyOf(columns));
        return new Subplan(plan.selecting(columns), plan.estimate(), plan.cost());
    }

    /** A logical plan with at least the node's columns. */
    private LogicalPlan logical(PhysicalPlan node) {
        Estimate counted = finished.get(node);
        if (counted != null) {
            Item item = new Item(ids.nextId(), JoinDecisions.tables(node), node, false);
            declare(item, counted, finishedItems);
            return readerOf(item);
        } else if (node instanceof PhysicalScan scan) {
            return Nodes.filter(
                    new LogicalScan(
                            scan.source(),
                            new Alias(scan.alias(), ids.nextId()),
                            List.copyOf(scan.fields().keySet()),
                            List.copyOf(scan.fields().values())),
                    scan.filters());
        } else if (node instanceof PhysicalFilter filter) {
            return new LogicalFilter(logical(filter.input()), filter.condition());
        } else if (node instanceof PhysicalProject project) {
            return project(logical(project.input()), project.assignments());
        } else if (node instanceof PhysicalUnnest unnest) {
            return new LogicalUnnest(
                    logical(unnest.input()), unnest.lists(), unnest.elements(), unnest.ordinality(), unnest.outer());
        } else if (node instanceof PhysicalAggregate aggregate) {
            return new LogicalAggregate(logical(aggregate.input()), aggregate.keys(), aggregate.aggregates());
        } else if (node instanceof PhysicalUnionAll union) {
            return Nodes.unionAll(
                    Lists.map(union.inputs(), input -> Nodes.select(logical(input), input.columns())), union.columns());
        } else if (node instanceof PhysicalJoin join) {
            return join(join);
        } else if (node instanceof PhysicalWith with) {
            return with(with);
        } else if (node instanceof PhysicalSharedScan scan) {
            PhysicalPlan definition = undone.get(scan.id());
            return definition == null
                    ? new LogicalSharedScan(
                            scan.id(), new Alias(scan.alias(), ids.nextId()), scan.columns(), scan.sources())
                    : project(logical(definition), Nodes.assign(scan.columns(), scan.sources()));
        }
        return opaque(node, Lists.map(node.inputs(), this::planned));
    }

    /** A projection that only drops columns is left out, as it would stand between the joins and their order. */
    private static LogicalPlan project(LogicalPlan input, List<Assignment> assignments) {
        return assignments.stream().anyMatch(Assignment::isNew) ? new LogicalProject(input, assignments) : input;
    }

    private LogicalPlan join(PhysicalJoin join) {
        published.put(join.build(), join.runtimeFilters());
        if (join.search().lookup() != null && !LogicalJoins.canExpress(join)) {
            PhysicalPlan inner = lookedUp(join.build());
            return opaque(join, List.of(planned(join.probe()), new Subplan(inner, Estimates.rows(inner.rows()), 0)));
        }
        LogicalPlan probe = logical(join.probe());
        LogicalPlan build = logical(join.build());
        // A join graph tells its relations apart by their columns.
        return LogicalJoins.canExpress(join) && Collections.disjoint(allColumns(probe), allColumns(build))
                ? LogicalJoins.of(join, probe, build)
                : opaque(
                        join,
                        List.of(
                                planned(probe, join.probe().columns()),
                                planned(build, join.build().columns())));
    }

    /** The inner side of an index join that stays keeps its form, from its scan upwards. */
    private PhysicalPlan lookedUp(PhysicalPlan inner) {
        List<PhysicalPlan> inputs = new ArrayList<>();
        for (PhysicalPlan input : inner.inputs()) {
            inputs.add(inputs.isEmpty() ? lookedUp(input) : planned(input).plan());
        }
        return withoutFilters(inner).withInputs(inputs);
    }

    private LogicalPlan with(PhysicalWith with) {
        PhysicalPlan definition = with.definition();
        Estimate counted = finished.get(definition);
        if (counted != null) {
            published.put(definition, with.runtimeFilters());
            declare(new Item(with.id(), with.name(), definition, false), counted, finishedItems);
        } else if (!with.runtimeFilters().isEmpty() && readers(with.body(), with.id()) == 1) {
            undone.put(with.id(), definition);
        } else {
            Subplan planned = planned(definition);
            declare(new Item(with.id(), with.name(), planned.plan(), false), planned.estimate(), unfinishedItems);
        }
        return logical(with.body());
    }

    /** Keeps the node over new inputs. Its estimate is assumed to grow with theirs, up to its limit. */
    private LogicalPlan opaque(PhysicalPlan node, List<Subplan> inputs) {
        double rows = node.rows();
        for (int index = 0; index < inputs.size(); index++) {
            rows *= inputs.get(index).estimate().rows()
                    / node.inputs().get(index).rows();
        }
        double limit = node instanceof PhysicalSort sort
                ? (double) sort.count()
                : node instanceof PhysicalLimit first ? (double) first.count() : rows;
        Estimate estimate = Estimates.over(Lists.map(inputs, Subplan::estimate), Math.min(rows, limit));
        PhysicalPlan kept = withoutFilters(node).withInputs(Lists.map(inputs, Subplan::plan));
        Item item = new Item(ids.nextId(), JoinDecisions.tables(node), kept, true);
        declare(item, estimate, unfinishedItems);
        return readerOf(item);
    }

    private void declare(Item item, Estimate rows, List<Item> items) {
        declarations.accept(item.id(), rows);
        items.add(item);
    }

    private LogicalPlan readerOf(Item item) {
        List<Column> columns = item.definition().columns();
        return new LogicalSharedScan(item.id(), new Alias(item.name(), ids.nextId()), columns, columns);
    }

    private static PhysicalPlan with(Item item, List<RuntimeFilter> filters, PhysicalPlan body) {
        return new PhysicalWith(item.id(), item.name(), item.definition(), filters, body, body.rows());
    }

    /** Replaces the item's reader by its definition, into which the reader's filters move. */
    private static PhysicalPlan inline(PhysicalPlan plan, Item item) {
        if (!(plan instanceof PhysicalSharedScan scan && scan.id() == item.id())) {
            return plan.withInputs(Lists.map(plan.inputs(), input -> inline(input, item)));
        }
        PhysicalPlan rows =
                new PhysicalProject(item.definition(), Nodes.assign(scan.columns(), scan.sources()), scan.rows());
        for (RuntimeFilter filter : scan.runtimeFilters()) {
            rows = RuntimeFilterPlacement.attach(rows, filter);
        }
        return rows;
    }

    private static int readers(PhysicalPlan plan, int id) {
        return Lists.filter(PhysicalPlans.nodes(plan, PhysicalSharedScan.class), scan -> scan.id() == id)
                .size();
    }

    private static Set<Column> allColumns(LogicalPlan plan) {
        Set<Column> columns = new HashSet<>();
        LogicalPlans.nodes(plan).forEach(node -> columns.addAll(node.definedColumns()));
        return columns;
    }

    /** The node without the runtime filters that it makes or applies. */
    private static PhysicalPlan withoutFilters(PhysicalPlan node) {
        if (node instanceof PhysicalJoin join) {
            return join.withRuntimeFilters(List.of());
        } else if (node instanceof PhysicalSort sort) {
            return sort.withRuntimeFilters(List.of());
        }
        return node instanceof PhysicalPlan.NamedLeaf leaf ? leaf.withRuntimeFilters(List.of()) : node;
    }
}
