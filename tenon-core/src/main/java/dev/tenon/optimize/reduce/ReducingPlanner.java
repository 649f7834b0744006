package dev.tenon.optimize.reduce;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.JoinPlanner;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Plans joins and the aggregations over them. It has the {@link JoinPlanner} order the joins, and where {@link
 * EagerAggregation} or {@link SemiJoinReduction} is better than that order, has their logical plan planned instead. The joins
 * between its aggregations are then ordered like any others, over the relations that were already planned.
 */
public final class ReducingPlanner {
    /** The branches of a union are aggregated apart if one's joins make this many rows of each that they read. */
    private static final double MIN_BRANCH_FANOUT = 4;

    /** From this fan-out on, reading the inputs again costs little beside the pairs, even if the copies save none. */
    private static final double MIN_COPIED_FANOUT = 32;

    /** Each {@code <>} that is split doubles the copies, and a sweep serves only one. */
    private static final int MAX_SPLIT_RELATIONS = 3;

    private final OptimizerContext context;
    private final JoinPlanner joins;
    private final BiFunction<LogicalPlan, Set<Column>, Subplan> planner;
    private final IdentityHashMap<LogicalPlan, JoinPlanner.Ordered> orders = new IdentityHashMap<>();

    /** The relations of the join graphs that were rewritten. */
    private final IdentityHashMap<LogicalPlan, Subplan> relations = new IdentityHashMap<>();

    /** The nodes that a rule here has made, and must not rewrite again; each with the last such rule. */
    private final IdentityHashMap<LogicalPlan, Rule> madeBy = new IdentityHashMap<>();

    /** {@code planner} plans any node so that it outputs at least those of the given columns that it has. */
    public ReducingPlanner(
            OptimizerContext context, JoinPlanner joins, BiFunction<LogicalPlan, Set<Column>, Subplan> planner) {
        this.context = context;
        this.joins = joins;
        this.planner = planner;
    }

    /** The plan of a tree of joins, or of an aggregation or WITH that is rewritten. Empty for any other node. */
    public Optional<Subplan> plan(LogicalPlan node, Set<Column> needed) {
        Subplan planned = relations.get(node);
        if (planned != null && planned.plan().columns().containsAll(Lists.filter(node.columns(), needed::contains))) {
            return Optional.of(planned);
        } else if (joins.handles(node)) {
            JoinPlanner.Ordered ordered = order(node, needed);
            return Optional.of(reducedJoins(node, ordered, needed)
                    .map(reduced -> planner.apply(reduced, needed))
                    .orElseGet(ordered::plan));
        }
        if (!context.enabled(Rule.EAGER_AGGREGATION) || madeBy.containsKey(node)) {
            return Optional.empty();
        }
        Optional<LogicalPlan> rewritten = node instanceof LogicalAggregate aggregate
                ? eagerly(aggregate)
                : node instanceof LogicalWith with ? inlined(with) : Optional.empty();
        return rewritten.map(plan -> planner.apply(plan, needed));
    }

    /** Inlines a WITH item that has far more rows than its joins read, so that its readers can aggregate within them. */
    private Optional<LogicalPlan> inlined(LogicalWith with) {
        if (!context.hints().joinHints().isEmpty()
                || fanout(with.definition(), with.definition().columns()) < MIN_COPIED_FANOUT
                || !JoinCopies.canCopy(with.definition())) {
            return Optional.empty();
        }
        context.fired(Rule.EAGER_AGGREGATION);
        return Optional.of(new JoinCopies(context.columns()).inline(with));
    }

    private Optional<LogicalPlan> eagerly(LogicalAggregate aggregate) {
        Set<Column> read = Expressions.columnsOf(aggregate.expressions());
        LogicalPlan source = sourceOf(aggregate.input(), read);
        if (joins.handles(source)) {
            return InlinedAggregate.of(aggregate, joins::handles).flatMap(inlined -> overJoins(inlined, read));
        }
        boolean splits = (source instanceof LogicalSetOperation || source instanceof LogicalExpand)
                && fanout(source, read) > MIN_BRANCH_FANOUT
                && (source instanceof LogicalSetOperation || JoinCopies.canCopy(source));
        if (!splits) {
            return Optional.empty();
        }
        LogicalPlan union =
                source instanceof LogicalExpand expand ? new JoinCopies(context.columns()).union(expand) : source;
        return InlinedAggregate.of(aggregate, joins::handles)
                .filter(AggregateBranches::canSplit)
                .map(inlined -> byBranch(inlined.over(union)));
    }

    private Optional<LogicalPlan> overJoins(InlinedAggregate aggregate, Set<Column> read) {
        JoinPlanner.Ordered ordered = order(aggregate.input(), read);
        Optional<ReductionSearch.Choice> best = Aggregation.alternatives(aggregate, ordered.graph()).stream()
                .flatMap(above -> new ReductionSearch(ordered, above, context.cancellation()).choose().stream())
                .reduce(ReductionSearch.Choice::or);
        double pairs = best.map(ReductionSearch.Choice::rows).orElseGet(() -> Fanout.rows(ordered.tree()));
        if (pairs > MIN_COPIED_FANOUT * rowsRead(ordered)
                && ordered.tree().leaves().size() <= MAX_SPLIT_RELATIONS
                && ordered.hints().isEmpty()
                && JoinCopies.canCopy(aggregate.input())
                && AggregateBranches.canSplit(aggregate)) {
            Optional<LogicalPlan> union = new JoinCopies(context.columns()).unionOfInequalities(aggregate.input());
            if (union.isPresent()) {
                return Optional.of(byBranch(aggregate.over(union.get())));
            }
        }
        return best.map(choice -> eagerly(ordered, choice));
    }

    private LogicalPlan byBranch(InlinedAggregate aggregate) {
        context.fired(Rule.EAGER_AGGREGATION);
        LogicalPlan plan = new AggregateBranches(context.columns()).apply(aggregate);
        madeBy.put(plan instanceof LogicalAggregate ? plan : plan.inputs().get(0), Rule.EAGER_AGGREGATION);
        return plan;
    }

    private LogicalPlan eagerly(JoinPlanner.Ordered ordered, ReductionSearch.Choice choice) {
        LogicalPlan plan = new EagerAggregation(ordered, choice.reductions(), choice.above(), context.columns())
                .plan(choice.tree());
        return adopt(plan, ordered, Rule.EAGER_AGGREGATION);
    }

    private Optional<LogicalPlan> reducedJoins(LogicalPlan node, JoinPlanner.Ordered ordered, Set<Column> needed) {
        Rule maker = madeBy.get(node);
        JoinGraph graph = ordered.graph();
        Optional<LogicalPlan> reduced =
                maker == null && context.enabled(Rule.EAGER_AGGREGATION) && multipliesInLookup(ordered.tree(), false)
                        ? new ReductionSearch(ordered, null, context.cancellation())
                                .choose()
                                .map(choice -> eagerly(ordered, choice))
                        : Optional.empty();
        boolean reduces = reduced.isEmpty()
                && maker != Rule.SEMI_JOIN_REDUCTION
                && context.enabled(Rule.SEMI_JOIN_REDUCTION)
                && ordered.hints().isEmpty()
                && SemiJoinReduction.pays(ordered.tree());
        if (reduced.isEmpty() && !reduces) {
            return reduced;
        }
        List<Assignment> outputs = Lists.map(
                Lists.filter(node.columns(), needed::contains),
                column -> new Assignment(column, graph.resolve(column)));
        if (reduces) {
            Set<Column> read = graph.joinColumns();
            read.addAll(Expressions.columnsOf(Lists.map(outputs, Assignment::value)));
            reduced = new SemiJoinReduction(ordered, context.columns())
                    .apply(read)
                    .map(plan -> adopt(plan, ordered, Rule.SEMI_JOIN_REDUCTION));
        }
        return reduced.map(
                plan -> outputs.stream().anyMatch(Assignment::isNew) ? new LogicalProject(plan, outputs) : plan);
    }

    /** Records that the rule has made this plan of the graph's relations. */
    private LogicalPlan adopt(LogicalPlan plan, JoinPlanner.Ordered ordered, Rule rule) {
        context.fired(rule);
        IdentityHashMap<LogicalPlan, Subplan> inputs = new IdentityHashMap<>();
        for (int index = 0; index < ordered.inputs().size(); index++) {
            inputs.put(ordered.graph().relations().get(index), ordered.inputs().get(index));
        }
        relations.putAll(inputs);
        Deque<LogicalPlan> waiting = new ArrayDeque<>(List.of(plan));
        while (!waiting.isEmpty()) {
            LogicalPlan node = waiting.remove();
            if (!inputs.containsKey(node)) {
                // The aggregation of one relation may be eager in its turn, as when that is a full join.
                if (!(node instanceof LogicalAggregate aggregate && groupsOneOf(inputs, aggregate))) {
                    madeBy.put(node, rule);
                }
                waiting.addAll(node.inputs());
            }
        }
        return plan;
    }

    private static boolean groupsOneOf(IdentityHashMap<LogicalPlan, Subplan> inputs, LogicalAggregate aggregate) {
        LogicalPlan input = aggregate.input();
        return inputs.containsKey(input) || (input instanceof LogicalProject keys && inputs.containsKey(keys.input()));
    }

    /** Whether a join multiplies rows within the subquery of a semi, anti or mark join. */
    private static boolean multipliesInLookup(JoinTree tree, boolean inLookup) {
        return tree instanceof JoinTree.Node node
                && ((inLookup && Fanout.multiplies(node))
                        || multipliesInLookup(
                                node.probe(), inLookup || !node.kind().outputsLeft())
                        || multipliesInLookup(
                                node.build(), inLookup || !node.kind().outputsRight()));
    }

    /** The rows that the joins at the top of a plan make of each that they read; the most of any branch of a union or Expand. */
    private double fanout(LogicalPlan plan, Collection<Column> needed) {
        Set<Column> read = new HashSet<>(needed);
        LogicalPlan source = sourceOf(plan, read);
        if (joins.handles(source)) {
            JoinPlanner.Ordered ordered = order(source, read);
            return Fanout.rows(ordered.tree()) / rowsRead(ordered);
        } else if (source instanceof LogicalExpand expand) {
            return fanout(expand.input(), Expressions.columnsOf(expand.expressions()));
        }
        return source instanceof LogicalSetOperation
                ? source.inputs().stream()
                        .mapToDouble(branch -> fanout(branch, branch.columns()))
                        .max()
                        .orElse(0)
                : 0;
    }

    /** The rows that a copy of the joins would read again, with those below the aggregations in their inputs. */
    private static double rowsRead(JoinPlanner.Ordered ordered) {
        return ordered.inputs().stream()
                .mapToDouble(input -> PhysicalPlans.nodes(input.plan()).stream()
                        .mapToDouble(PhysicalPlan::rows)
                        .max()
                        .orElseThrow())
                .sum();
    }

    /** The node below any projections and filters. The columns that those read are added to {@code read}. */
    private LogicalPlan sourceOf(LogicalPlan plan, Set<Column> read) {
        LogicalPlan source = plan;
        while (InlinedAggregate.isInlined(source) && !joins.handles(source)) {
            read.addAll(Expressions.columnsOf(source.expressions()));
            source = source.inputs().get(0);
        }
        return source;
    }

    /** Orders each tree of joins once, though both an aggregation above it and the planner ask for it. */
    private JoinPlanner.Ordered order(LogicalPlan node, Set<Column> needed) {
        JoinPlanner.Ordered known = orders.get(node);
        if (known == null || !known.outputs().containsAll(Lists.filter(node.columns(), needed::contains))) {
            known = joins.order(node, needed);
            orders.put(node, known);
        }
        return known;
    }
}
