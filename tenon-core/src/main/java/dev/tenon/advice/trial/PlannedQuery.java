package dev.tenon.advice.trial;

import dev.tenon.explain.Explanation;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SourceMap;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalRestart;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.setting.Settings;
import dev.tenon.sql.tree.ParsedQuery;
import java.util.List;

/**
 * A query in each of its forms, from text to physical plan.
 *
 * @param predictedPlan the plan as EXPLAIN shows it, which on a cluster is cut into fragments
 * @param settings the session's settings, with the query's SET_VAR hints applied
 * @param columns creates the columns of any node that is added to the plans
 */
public record PlannedQuery(
        ParsedQuery parsed,
        SourceMap sourceMap,
        BoundStatement.Query bound,
        PhysicalPlan plan,
        PhysicalPlan predictedPlan,
        Settings settings,
        List<HintLog.Outcome> hints,
        ColumnFactory columns) {
    /** The binary joins of the predicted plan that are expected to run, which leaves out all but the first input of a restart. */
    public List<PhysicalJoin> joins() {
        return PhysicalPlans.nodes(withoutRestarts(predictedPlan), PhysicalJoin.class);
    }

    public List<PhysicalMultiwayJoin> multiwayJoins() {
        return PhysicalPlans.nodes(withoutRestarts(predictedPlan), PhysicalMultiwayJoin.class);
    }

    /** A signature of the plan's operators. Two plans with equal outlines do the same work. */
    public List<String> outline() {
        return PhysicalPlans.nodes(predictedPlan).stream()
                .filter(node -> !(node instanceof PhysicalProject))
                .map(node -> Explanation.operator(node)
                        + (node instanceof PhysicalScan scan ? scan.alias() : "")
                        + PhysicalPlans.filtersUsed(node).size())
                .toList();
    }

    private static PhysicalPlan withoutRestarts(PhysicalPlan plan) {
        return plan instanceof PhysicalRestart
                ? withoutRestarts(plan.inputs().get(0))
                : plan.withInputs(Lists.map(plan.inputs(), PlannedQuery::withoutRestarts));
    }
}
