package dev.tenon.optimize.rewrite;

import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.type.Type;
import java.util.List;

/**
 * Rewrites every set operation but UNION ALL into aggregations and joins. The joins compare all columns, and treat NULL
 * as equal to NULL.
 *
 * <pre>
 * A UNION B          =>  Distinct(A UNION ALL B)
 * A INTERSECT B      =>  Distinct(A SEMI JOIN B)
 * A EXCEPT B         =>  Distinct(A ANTI JOIN B)
 * A INTERSECT ALL B  =>  Numbered(A) SEMI JOIN Numbered(B)
 * A EXCEPT ALL B     =>  Numbered(A) ANTI JOIN Numbered(B)
 * </pre>
 *
 * Numbering the duplicates of each row makes the nth one in A match only the nth one in B.
 */
public final class LowerSetOperations {
    private final ColumnFactory columns;

    public LowerSetOperations(ColumnFactory columns) {
        this.columns = columns;
    }

    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> node instanceof LogicalSetOperation operation ? lower(operation) : node);
    }

    private LogicalPlan lower(LogicalSetOperation operation) {
        LogicalPlan rows = operation.kind() == LogicalSetOperation.Kind.UNION
                ? Nodes.unionAll(operation.inputs(), operation.columns())
                : join(operation);
        return operation.all() ? rows : new LogicalAggregate(rows, operation.columns(), List.of());
    }

    private LogicalPlan join(LogicalSetOperation operation) {
        List<LogicalPlan> sides =
                operation.all() ? Lists.map(operation.inputs(), this::numberCopies) : operation.inputs();
        JoinKind kind =
                operation.kind() == LogicalSetOperation.Kind.INTERSECT ? JoinKind.LEFT_SEMI : JoinKind.LEFT_ANTI;
        Expression same = Expressions.and(
                Nodes.notDistinct(sides.get(0).columns(), sides.get(1).columns()));
        LogicalJoin join = new LogicalJoin(kind, sides.get(0), sides.get(1), same);
        return new LogicalProject(
                join,
                Nodes.assign(operation.columns(), operation.inputs().get(0).columns()));
    }

    private LogicalPlan numberCopies(LogicalPlan input) {
        return LogicalWindow.numbering(input, input.columns(), List.of(), columns.create("copy", Type.BIGINT));
    }
}
