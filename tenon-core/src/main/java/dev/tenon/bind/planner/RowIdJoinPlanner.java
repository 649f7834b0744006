package dev.tenon.bind.planner;

import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.CteBinding;
import dev.tenon.bind.scope.Projection;
import dev.tenon.bind.scope.QueryOrder;
import dev.tenon.bind.scope.Scope;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.type.Type;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Plans an outer, semi or anti join by computing its matching pairs first, and joining them back by row number. Each
 * input is read once and each pair is tested once. That matters when the inputs or the condition are volatile and the
 * condition has a subquery or a hoisted call.
 *
 * <pre>
 * r FULL JOIN s ON c   =>   WITH r' = r with row numbers, s' = s with row numbers
 *                           r' LEFT JOIN (r' JOIN s' ON c) pairs ON the number of r' FULL JOIN s' ON the number of s'
 * </pre>
 */
public final class RowIdJoinPlanner {
    private final Input left;
    private final Input right;

    /** One scan of a numbered input. */
    private record Scan(BoundTable table, Column rowId) {
        Expression isSameRowAs(Scan other) {
            return new Comparison(Comparison.Operator.EQUAL, rowId, other.rowId);
        }
    }

    /** The inputs may be correlated with an enclosing query, but not with each other. */
    public RowIdJoinPlanner(BoundTable left, BoundTable right, ColumnFactory factory) {
        this.left = new Input("left side", left, factory);
        this.right = new Input("right side", right, factory);
    }

    /** Plans the join. {@code innerJoin} binds the condition as an inner join of the two tables that it is given. */
    public BoundTable plan(JoinKind kind, BiFunction<BoundTable, BoundTable, LogicalPlan> innerJoin) {
        Scan pairedLeft = left.newScan();
        Scan pairedRight = right.newScan();
        LogicalPlan plan = innerJoin.apply(pairedLeft.table(), pairedRight.table());
        Scope scope = Scope.EMPTY;
        if (kind.outputsLeft()) {
            Scan rows = left.newScan();
            JoinKind first = !kind.outputsRight() ? kind : kind.keepsUnmatchedLeft() ? JoinKind.LEFT : JoinKind.INNER;
            plan = new LogicalJoin(first, rows.table().plan(), plan, rows.isSameRowAs(pairedLeft));
            scope = rows.table().scope();
        }
        if (kind.outputsRight()) {
            Scan rows = right.newScan();
            plan = new LogicalJoin(kind, plan, rows.table().plan(), pairedRight.isSameRowAs(rows));
            scope = scope.concat(rows.table().scope());
        }
        return new BoundTable(left.wrap(right.wrap(plan)), scope);
    }

    /** Plans a join that keeps or selects the right rows. {@code pairs} joins the left rows to the copy of the right ones that it is given. */
    public static BoundTable keepingRight(
            JoinKind kind,
            BoundTable leftTable,
            BoundTable rightTable,
            ColumnFactory factory,
            Function<BoundTable, LogicalPlan> pairs) {
        Input right = new Input("right side", rightTable, factory);
        Scan paired = right.newScan();
        Scan rows = right.newScan();
        LogicalPlan plan =
                new LogicalJoin(kind, pairs.apply(paired.table()), rows.table().plan(), paired.isSameRowAs(rows));
        return new BoundTable(
                right.wrap(plan),
                (kind.outputsLeft() ? leftTable.scope() : Scope.EMPTY)
                        .concat(rows.table().scope()));
    }

    /** POSITIONAL JOIN: a full join on the numbers of the rows, in their order. */
    public static LogicalPlan byPosition(LogicalPlan left, LogicalPlan right, ColumnFactory factory) {
        Column one = factory.create("row_number", Type.BIGINT);
        Column other = factory.copy(one);
        Projection joined = Projection.extending(
                new LogicalJoin(
                        JoinKind.FULL,
                        numbered(left, one),
                        numbered(right, other),
                        new Comparison(Comparison.Operator.EQUAL, one, other)),
                factory);
        SortKey position = new SortKey(joined.add(new Coalesce(List.of(one, other)), "position"), false, false);
        return new LogicalSort(joined.plan(), List.of(position));
    }

    private static LogicalPlan numbered(LogicalPlan rows, Column number) {
        List<SortKey> order = QueryOrder.of(rows);
        return LogicalWindow.numbering(QueryOrder.exposingKeys(rows, order), List.of(), order, number);
    }

    private static final class Input {
        private final BoundTable table;
        private final int id;
        private final LogicalPlan definition;
        private final CteBinding numbered;

        Input(String name, BoundTable table, ColumnFactory factory) {
            Column rowId = factory.create("row_number", Type.BIGINT);
            this.table = table;
            this.id = factory.nextId();
            this.definition = LogicalWindow.numbering(table.plan(), List.of(), List.of(), rowId);
            List<String> names = definition.columns().stream().map(Column::name).toList();
            this.numbered = CteBinding.shared(id, name, new BoundQuery(definition, names), factory);
        }

        /**
         * Defines the input right at the join, so that a correlated subquery around it recomputes it for each outer
         * row.
         */
        LogicalPlan wrap(LogicalPlan body) {
            return new LogicalWith(id, numbered.name(), definition, body);
        }

        Scan newScan() {
            LogicalPlan rows = numbered.newReference(numbered.name()).plan();
            List<Column> inputColumns = table.plan().columns();
            Scope scope = new Scope(table.scope().entries().stream()
                    .map(entry -> entry.withColumn(rows.columns().get(inputColumns.indexOf(entry.column()))))
                    .toList());
            return new Scan(new BoundTable(rows, scope), rows.columns().get(inputColumns.size()));
        }
    }
}
