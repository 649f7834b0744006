package dev.tenon.optimize;

import dev.tenon.backend.Replanner;
import dev.tenon.error.Cancellation;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.function.Environment;
import dev.tenon.optimize.estimate.EstimateAdjustments;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.inequality.AntiToAsOfJoin;
import dev.tenon.optimize.inequality.AnyToMinMax;
import dev.tenon.optimize.inequality.InequalityJoins;
import dev.tenon.optimize.join.Colocation;
import dev.tenon.optimize.join.multiway.MultiwayCounting;
import dev.tenon.optimize.limit.LateMaterialization;
import dev.tenon.optimize.limit.PushLimitThroughJoins;
import dev.tenon.optimize.rewrite.DropDistributeBy;
import dev.tenon.optimize.rewrite.FilterByScalarSubquery;
import dev.tenon.optimize.rewrite.FilterNullKeys;
import dev.tenon.optimize.rewrite.InlineWith;
import dev.tenon.optimize.rewrite.LeftToAntiJoin;
import dev.tenon.optimize.rewrite.LowerDistinctAggregates;
import dev.tenon.optimize.rewrite.LowerSetOperations;
import dev.tenon.optimize.rewrite.MembershipToHashJoin;
import dev.tenon.optimize.rewrite.NullSafeToPlainEquality;
import dev.tenon.optimize.rewrite.OuterToInnerJoin;
import dev.tenon.optimize.rewrite.PredicatePushdown;
import dev.tenon.optimize.rewrite.PropagateEmptyRelations;
import dev.tenon.optimize.rewrite.PruneColumns;
import dev.tenon.optimize.rewrite.PushLimitThroughProjections;
import dev.tenon.optimize.rewrite.RecognizeNullSafeEquality;
import dev.tenon.optimize.rewrite.SemiToInnerJoin;
import dev.tenon.optimize.rewrite.ShareRepeatedGroupings;
import dev.tenon.optimize.rewrite.SimplifyExpressions;
import dev.tenon.optimize.rewrite.SingleToLeftJoin;
import dev.tenon.optimize.rewrite.UnnestBeforeJoin;
import dev.tenon.optimize.rewrite.UnwrapCastInJoinKey;
import dev.tenon.optimize.solve.SolveJoinConditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.PlanCheck;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.optimize.unnest.CorrelateVolatileCalls;
import dev.tenon.optimize.unnest.Unnesting;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Plans one statement: rewrites its logical plan by the {@link #passes}, makes the physical choices by cost, and places
 * runtime filters. {@link Rule} lists all rules, including those that run within a pass or within the physical planner. The
 * same plan, settings and data always give the same result.
 */
public final class Optimizer {
    private final OptimizerContext context;

    /** One run of a rule over the whole logical plan. */
    private record Pass(Rule rule, UnaryOperator<LogicalPlan> rewrite) {}

    public Optimizer(
            Settings settings,
            Environment environment,
            ColumnFactory columns,
            Cancellation cancellation,
            HintLog hints) {
        this(new OptimizerContext(
                settings, environment, columns, cancellation, hints, Rule.disabledBy(settings), null));
    }

    private Optimizer(OptimizerContext context) {
        this.context = context;
    }

    /** Returns a plan with the same columns in the same order. */
    public PhysicalPlan plan(LogicalPlan query) {
        for (LogicalPlan node : LogicalPlans.nodes(query)) {
            if (node instanceof LogicalWith with && LogicalPlans.readsWorkTable(with.body(), with.id())) {
                // Its readers are inside a recursion, hidden from the rules, which would prune or drop the definition.
                PhysicalPlan body = plan(Plans.rewrite(
                        query,
                        each -> each instanceof LogicalWith other && other.id() == with.id() ? other.body() : each));
                return new PhysicalWith(with.id(), with.name(), plan(with.definition()), List.of(), body, body.rows());
            }
        }
        return optimize(query);
    }

    /** A replanner for one plan; none if the settings or a hint fix its joins. */
    public Optional<Replanner> replanner() {
        return context.settings().get(Setting.REPLANNING)
                        && context.enabled(Rule.JOIN_ORDER)
                        && context.hints().joinHints().isEmpty()
                ? Optional.of(new Reoptimizer(context, this::physicalPlanner, this::finish))
                : Optional.empty();
    }

    /** Plans the query, and returns the rules that changed its plan. */
    public Set<Rule> firedRules(LogicalPlan query) {
        Set<Rule> fired = EnumSet.noneOf(Rule.class);
        new Optimizer(context.recordingInto(fired)).plan(query);
        return fired;
    }

    private PhysicalPlan optimize(LogicalPlan query) {
        LogicalPlan plan = checked(query, "binding");
        for (Pass pass : passes()) {
            context.cancellation().check();
            plan = context.apply(
                    pass.rule(),
                    plan,
                    before -> checked(
                            Nodes.select(pass.rewrite().apply(before), query.columns()),
                            pass.rule().name()));
        }
        PhysicalPlan physical =
                physicalPlanner(new EstimateAdjustments(context.settings())).plan(plan);
        return finish(context.apply(
                Rule.LATE_MATERIALIZATION, physical, early -> LateMaterialization.apply(early, context.columns())));
    }

    private PhysicalPlanner physicalPlanner(EstimateAdjustments adjustments) {
        return new PhysicalPlanner(context, new RecursionPlanner(this::plan), adjustments);
    }

    private PhysicalPlan finish(PhysicalPlan planned) {
        PhysicalPlan physical =
                context.apply(Rule.MULTIWAY_COUNTING, planned, new MultiwayCounting(context.columns())::apply);
        assert PlanCheck.faults(physical).isEmpty() : "After planning: " + PlanCheck.faults(physical);
        return context.apply(
                Rule.RUNTIME_FILTER_PLACEMENT,
                new Colocation(context)
                        .apply(new InequalityJoins(context)
                                .apply(context.apply(Rule.PRUNE_SUBFIELDS, physical, PruneSubfields::apply))),
                new RuntimeFilterPlacement(context)::apply);
    }

    private List<Pass> passes() {
        ColumnFactory columns = context.columns();
        Pass inline = new Pass(Rule.INLINE_WITH, InlineWith::apply);
        Pass simplify = new Pass(Rule.SIMPLIFY_EXPRESSIONS, new SimplifyExpressions(context)::apply);
        Pass prune = new Pass(Rule.PRUNE_COLUMNS, plan -> PruneColumns.apply(plan, context));
        Pass pushDown = new Pass(Rule.PREDICATE_PUSHDOWN, new PredicatePushdown(context)::apply);
        return List.of(
                // First, while correlations are as written and no WITH item has been inlined into a subquery.
                new Pass(Rule.CORRELATE_VOLATILE_CALLS, new CorrelateVolatileCalls(columns)::apply),
                inline,
                new Pass(
                        Rule.DROP_DISTRIBUTE_BY,
                        context.settings().plansForCluster()
                                ? DropDistributeBy::inSubqueries
                                : DropDistributeBy::everywhere),
                new Pass(Rule.LOWER_SET_OPERATIONS, new LowerSetOperations(columns)::apply),
                simplify,
                prune,
                // Before unnesting, so that a subquery's domain is taken from the joined and filtered outer rows.
                pushDown,
                new Pass(Rule.RECOGNIZE_NULL_SAFE_EQUALITY, RecognizeNullSafeEquality::apply),
                new Pass(Rule.PUSH_LIMIT_THROUGH_JOINS, new PushLimitThroughJoins(context)::apply),
                new Pass(Rule.UNNESTING, new Unnesting(context)::apply),
                new Pass(Rule.UNNEST_BEFORE_JOIN, UnnestBeforeJoin::apply),
                new Pass(Rule.SINGLE_TO_LEFT_JOIN, SingleToLeftJoin::apply),
                new Pass(Rule.NULL_SAFE_TO_PLAIN_EQUALITY, NullSafeToPlainEquality::apply),
                new Pass(Rule.OUTER_TO_INNER_JOIN, OuterToInnerJoin::apply),
                pushDown,
                new Pass(Rule.LEFT_TO_ANTI_JOIN, new LeftToAntiJoin(columns)::apply),
                new Pass(Rule.MEMBERSHIP_TO_HASH_JOIN, new MembershipToHashJoin(columns)::apply),
                // Pushing a condition through a projection may have substituted constants into it.
                simplify,
                new Pass(Rule.PROPAGATE_EMPTY_RELATIONS, PropagateEmptyRelations::apply),
                inline,
                prune,
                new Pass(Rule.ANTI_TO_AS_OF_JOIN, new AntiToAsOfJoin(columns)::apply),
                new Pass(Rule.ANY_TO_MIN_MAX, new AnyToMinMax(context)::apply),
                new Pass(
                        Rule.SHARE_REPEATED_GROUPINGS,
                        new ShareRepeatedGroupings(columns, context.hints().hintedAliases())::apply),
                new Pass(Rule.FILTER_BY_SCALAR_SUBQUERY, new FilterByScalarSubquery(columns)::apply),
                prune,
                new Pass(
                        Rule.SOLVE_JOIN_CONDITIONS,
                        new SolveJoinConditions(context.environment().timeZone())::apply),
                new Pass(Rule.UNWRAP_CAST_IN_JOIN_KEY, UnwrapCastInJoinKey::apply),
                new Pass(Rule.SEMI_TO_INNER_JOIN, SemiToInnerJoin::apply),
                new Pass(Rule.FILTER_NULL_KEYS, FilterNullKeys::apply),
                // For the conditions that the last rules added, and those above a WITH item that has now been inlined.
                pushDown,
                new Pass(Rule.LOWER_DISTINCT_AGGREGATES, new LowerDistinctAggregates(columns)::apply),
                new Pass(Rule.PUSH_LIMIT_THROUGH_PROJECTIONS, PushLimitThroughProjections::apply));
    }

    private static LogicalPlan checked(LogicalPlan plan, String step) {
        assert PlanCheck.faults(plan).isEmpty() : "After " + step + ": " + PlanCheck.faults(plan);
        return plan;
    }
}
