package dev.tenon.optimize.rewrite;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Not;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import java.util.List;
import java.util.Set;

/**
 * Drops rows with a NULL key before a join that cannot match them, so that they are not hashed, materialized or carried
 * through the joins below.
 *
 * <pre>
 * Join[r.a = s.c]           Join[r.a = s.c]
 *   Scan r           =&gt;       Filter[a IS NOT NULL] Scan r
 *   Scan s                    Scan s
 * </pre>
 *
 * The rule skips a side whose unmatched rows are kept, where the join itself routes NULL keys around its hash table. It
 * also skips a key that is compared by IS NOT DISTINCT FROM, or that has too few NULLs to pay for the test.
 */
public final class FilterNullKeys {
    private static final double MIN_NULL_SHARE = 0.1;

    /** For a smaller table, reading the statistics costs more than the filter saves. */
    private static final long MIN_ROWS = 1000;

    private FilterNullKeys() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> node instanceof LogicalJoin join ? filter(join) : node);
    }

    private static LogicalPlan filter(LogicalJoin join) {
        List<EquiCondition> keys = Lists.filter(
                EquiCondition.among(
                        Expressions.conjuncts(join.condition()),
                        Set.copyOf(join.left().columns())::contains),
                key -> !key.matchesNull());
        return join.withInputs(List.of(
                join.kind().keepsUnmatchedLeft()
                        ? join.left()
                        : withoutNulls(join.left(), Lists.map(keys, EquiCondition::left)),
                join.kind().keepsUnmatchedRight()
                        ? join.right()
                        : withoutNulls(join.right(), Lists.map(keys, EquiCondition::right))));
    }

    private static LogicalPlan withoutNulls(LogicalPlan side, List<Expression> keys) {
        List<Expression> nullable =
                Lists.filter(keys, key -> key instanceof Column column && isOftenNull(column, side));
        return Nodes.filter(side, Lists.map(nullable, key -> new Not(new IsNull(key))));
    }

    private static boolean isOftenNull(Column column, LogicalPlan plan) {
        if (plan instanceof LogicalScan scan && scan.columns().contains(column)) {
            TableSource table = scan.source();
            int field = scan.fields().get(scan.columns().indexOf(column));
            return table.rowCount() >= MIN_ROWS
                    && table.range(field).mayHaveNulls()
                    && table.sample().statistics(field).nullShare() >= MIN_NULL_SHARE;
        } else if (plan instanceof LogicalProject project) {
            return Nodes.definitions(project.assignments()).get(column) instanceof Column source
                    && isOftenNull(source, project.input());
        } else if (plan instanceof LogicalFilter filter) {
            return isOftenNull(column, filter.input()) && !Conditions.rejectsNulls(filter.condition(), List.of(column));
        }
        return plan instanceof LogicalJoin join
                && (isOftenNull(column, join.left()) || isOftenNull(column, join.right()));
    }
}
