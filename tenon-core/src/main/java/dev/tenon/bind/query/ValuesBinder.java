package dev.tenon.bind.query;

import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ExpressionBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.expression.QueryBlock;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.Scope;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Binds VALUES. Its columns are named {@code col0}, {@code col1} and so on. */
public final class ValuesBinder {
    private final QueryBlock block;
    private final ColumnFactory factory;

    public ValuesBinder(OuterScope outerScope) {
        this.block = new QueryBlock(outerScope, Scope.EMPTY);
        this.factory = outerScope.columns();
    }

    BoundQuery bind(QueryBody.Values values) {
        int width = values.rows().get(0).fields().size();
        List<List<Expression>> rows = rows(values, width, "the first has " + width);
        List<Type> types = IntStream.range(0, width)
                .mapToObj(field -> commonType(values, rows, field))
                .toList();
        return plan(values, rows, types);
    }

    /** For INSERT: casts each value straight to its column's type, since going through a common type could round it. */
    public BoundQuery bind(QueryBody.Values values, List<Type> types) {
        return plan(
                values, rows(values, types.size(), "INSERT fills " + BindErrors.count(types.size(), "column")), types);
    }

    private List<List<Expression>> rows(QueryBody.Values values, int width, String reason) {
        ExpressionBinder expressions = new ExpressionBinder(block.resolver(Clause.VALUES));
        List<List<Expression>> rows = new ArrayList<>();
        for (SqlExpression.Row row : values.rows()) {
            if (row.fields().size() != width) {
                throw BindErrors.invalid(
                        "This row has " + BindErrors.count(row.fields().size(), "value") + ", but " + reason,
                        row.position());
            }
            rows.add(expressions.bindAll(row.fields()));
        }
        return rows;
    }

    /**
     * The common type of a column. A string literal takes the type of the other values, if any, and widens it if
     * needed.
     */
    private static Type commonType(QueryBody.Values values, List<List<Expression>> rows, int field) {
        Type type = Type.NULL;
        List<String> strings = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            SqlExpression expression = values.rows().get(row).fields().get(field);
            Type known = type;
            Type next = rows.get(row).get(field).type();
            if (expression instanceof SqlExpression.StringLiteral string) {
                strings.add(string.value());
            } else {
                type = BindErrors.at(expression.position(), () -> TypedExpressions.commonType(known, next));
            }
        }
        for (String string : strings) {
            type = type.equals(Type.NULL) ? Type.VARCHAR : TypedExpressions.widenedFor(string, type);
        }
        return type;
    }

    private BoundQuery plan(QueryBody.Values values, List<List<Expression>> rows, List<Type> types) {
        List<Column> columns = IntStream.range(0, types.size())
                .mapToObj(field -> factory.create("col" + field, types.get(field)))
                .toList();
        List<List<Expression>> typed = IntStream.range(0, rows.size())
                .mapToObj(row -> cast(values.rows().get(row), rows.get(row), types))
                .toList();
        LogicalPlan plan = block.subqueries().isEmpty() ? new LogicalValues(columns, typed) : union(typed, columns);
        return new BoundQuery(plan, plan.columns().stream().map(Column::name).toList());
    }

    private List<Expression> cast(SqlExpression.Row syntax, List<Expression> row, List<Type> types) {
        return IntStream.range(0, row.size())
                .mapToObj(field -> BindErrors.at(
                        syntax.fields().get(field).position(), () -> cast(row.get(field), types.get(field))))
                .toList();
    }

    /** A literal is converted now, while the error can still point at it. */
    private Expression cast(Expression value, Type type) {
        Expression converted = TypedExpressions.cast(value, type, false);
        return value instanceof Literal && !(converted instanceof Literal)
                ? ConstantFolder.evaluate(
                        converted, block.outerScope().context().environment())
                : converted;
    }

    /** A subquery needs an input row to be joined to, so each row becomes one input of a UNION ALL. */
    private LogicalPlan union(List<List<Expression>> rows, List<Column> columns) {
        List<LogicalPlan> inputs = new ArrayList<>();
        for (List<Expression> row : rows) {
            LogicalPlan input = block.subqueries().attach(BoundTable.ONE_ROW.plan(), row);
            List<Assignment> assignments = IntStream.range(0, row.size())
                    .mapToObj(field -> new Assignment(factory.copy(columns.get(field)), row.get(field)))
                    .toList();
            inputs.add(new LogicalProject(input, assignments));
        }
        return inputs.size() == 1
                ? inputs.get(0)
                : new LogicalSetOperation(LogicalSetOperation.Kind.UNION, true, List.copyOf(inputs), columns);
    }
}
