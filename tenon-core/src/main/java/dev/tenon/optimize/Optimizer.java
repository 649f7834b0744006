package dev.tenon.optimize;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.function.Environment;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.join.Colocation;
import dev.tenon.optimize.rewrite.DropDistributeBy;
import dev.tenon.optimize.rewrite.FilterByScalarSubquery;
import dev.tenon.optimize.rewrite.FilterNullKeys;
import dev.tenon.optimize.rewrite.InlineWith;
import dev.tenon.optimize.rewrite.LeftToAntiJoin;
import dev.tenon.optimize.rewrite.LowerDistinctAggregates;
import dev.tenon.optimize.rewrite.LowerSetOperations;
import dev.tenon.optimize.rewrite.NullSafeToPlainEquality;
import dev.tenon.optimize.rewrite.OuterToInnerJoin;
import dev.tenon.optimize.rewrite.PredicatePushdown;
import dev.tenon.optimize.rewrite.PropagateEmptyRelations;
import dev.tenon.optimize.rewrite.PruneColumns;
import dev.tenon.optimize.rewrite.PushLimitThroughProjections;
import dev.tenon.optimize.rewrite.SemiToInnerJoin;
import dev.tenon.optimize.rewrite.ShareRepeatedGroupings;
import dev.tenon.optimize.rewrite.SimplifyExpressions;
import dev.tenon.optimize.rewrite.SingleToLeftJoin;
import dev.tenon.optimize.rewrite.UnwrapCastInJoinKey;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.PlanCheck;
import dev.tenon.optimize.tree.Plans;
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
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Plans one statement: rewrites its logical plan by the {@link #passes}, makes the physical choices by cost, and places
 * runtime filters. The same plan, settings and data always give the same result.
 */
public final class Optimizer {
    private final Settings settings;
    private final Environment environment;
    private final ColumnFactory columns;
    private final Cancellation cancellation;
    private final HintLog hints;

    /** A pure rewrite. The physical planner cannot do without one that is {@code required}. */
    private record Pass(String name, boolean required, UnaryOperator<LogicalPlan> rewrite) {}

    public Optimizer(
            Settings settings,
            Environment environment,
            ColumnFactory columns,
            Cancellation cancellation,
            HintLog hints) {
        this.hints = hints;
        this.settings = settings;
        this.environment = environment;
        this.columns = columns;
        this.cancellation = cancellation;
    }

    /** A plan with the same columns in the same order. */
    public PhysicalPlan plan(LogicalPlan query) {
        for (LogicalPlan node : LogicalPlans.nodes(query)) {
            if (node instanceof LogicalWith with && LogicalPlans.readsWorkTable(with.body(), with.id())) {
                // The passes cannot see its readers, so they must not see it.
                PhysicalPlan body = plan(Plans.rewrite(
                        query,
                        each -> each instanceof LogicalWith other && other.id() == with.id() ? other.body() : each));
                return new PhysicalWith(with.id(), with.name(), plan(with.definition()), List.of(), body, body.rows());
            }
        }
        return optimize(query);
    }

    private PhysicalPlan optimize(LogicalPlan query) {
        LogicalPlan plan = checked(query, "binding");
        for (Pass pass : passes()) {
            cancellation.check();
            if (pass.required() || settings.get(Setting.ENABLE_OPTIMIZER)) {
                plan = checked(Nodes.select(pass.rewrite().apply(plan), query.columns()), pass.name());
            }
        }
        PhysicalPlan physical = new PhysicalPlanner(
                        new OptimizerContext(settings, environment, columns, cancellation, hints))
                .plan(plan);
        assert PlanCheck.faults(physical).isEmpty() : "After planning: " + PlanCheck.faults(physical);
        physical = new Colocation(settings, hints).apply(physical);
        return RuntimeFilterPlacement.isEnabled(settings)
                ? new RuntimeFilterPlacement(columns).apply(physical)
                : physical;
    }

    private List<Pass> passes() {
        Pass inline = new Pass("inlining WITH", true, InlineWith::apply);
        Pass simplify = new Pass("simplifying expressions", false, new SimplifyExpressions(environment)::apply);
        Pass prune = new Pass("pruning columns", false, PruneColumns::apply);
        Pass pushDown = new Pass("predicate pushdown", false, PredicatePushdown::apply);
        return List.of(
                // First, while correlations are as written and no WITH item has been inlined into a subquery.
                new Pass("correlating volatile calls", true, new CorrelateVolatileCalls(columns)::apply),
                inline,
                new Pass(
                        "dropping DISTRIBUTE BY",
                        true,
                        settings.plansForCluster() ? DropDistributeBy::inSubqueries : DropDistributeBy::everywhere),
                new Pass("lowering set operations", true, new LowerSetOperations(columns)::apply),
                simplify,
                prune,
                // Before unnesting, so that a subquery's domain is taken from the joined and filtered outer rows.
                pushDown,
                new Pass("unnesting", true, new Unnesting(columns, cancellation)::apply),
                new Pass("single to left join", false, SingleToLeftJoin::apply),
                new Pass("null-safe to plain equality", false, NullSafeToPlainEquality::apply),
                new Pass("outer to inner join", false, OuterToInnerJoin::apply),
                pushDown,
                new Pass("left to anti join", false, new LeftToAntiJoin(columns)::apply),
                // A condition that was pushed through a projection may have met constants.
                simplify,
                new Pass("propagating empty relations", false, PropagateEmptyRelations::apply),
                inline,
                prune,
                // A hint may name a table in a copy that would be dropped.
                new Pass(
                        "sharing repeated groupings",
                        false,
                        hints.outcomes().isEmpty()
                                ? new ShareRepeatedGroupings(columns)::apply
                                : UnaryOperator.identity()),
                new Pass("filtering by scalar subqueries", false, new FilterByScalarSubquery(columns)::apply),
                prune,
                new Pass("unwrapping casts in join keys", false, UnwrapCastInJoinKey::apply),
                new Pass("semi to inner join", false, SemiToInnerJoin::apply),
                new Pass("filtering NULL keys", false, FilterNullKeys::apply),
                // For the conditions that those made, and those that waited for a definition to be inlined.
                pushDown,
                new Pass("lowering DISTINCT aggregates", true, new LowerDistinctAggregates(columns)::apply),
                new Pass("limit pushdown", false, PushLimitThroughProjections::apply));
    }

    private static LogicalPlan checked(LogicalPlan plan, String step) {
        assert PlanCheck.faults(plan).isEmpty() : "After " + step + ": " + PlanCheck.faults(plan);
        return plan;
    }
}
