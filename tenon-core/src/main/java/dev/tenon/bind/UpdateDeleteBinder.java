package dev.tenon.bind;

import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ExpressionBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.expression.QueryBlock;
import dev.tenon.bind.query.FromBinder;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.Projection;
import dev.tenon.bind.scope.TableElementResolver;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.Statement;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds UPDATE and DELETE to a query that returns the address of each affected row and, for UPDATE, its new values. */
final class UpdateDeleteBinder {
    private final OuterScope outerScope;

    /** The rows that pass WHERE, and the column that holds their addresses in the target table. */
    private record Matches(Table table, QueryBlock block, LogicalPlan plan, Column address) {}

    UpdateDeleteBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
    }

    BoundStatement bind(Statement.Update update) {
        TargetTableResolver tables = new TargetTableResolver(outerScope, "UPDATE", update.tables(), update.from());
        Matches matches = matches(tables, targetOf(update, tables), update.where());
        TableDefinition table = matches.table().definition();
        List<Integer> fields = TableElementResolver.fieldsOf(
                table,
                update.assignments().stream()
                        .map(assignment -> assignment.column().column())
                        .toList());
        List<Expression> values = new ArrayList<>(List.of(matches.address()));
        for (Statement.Assignment assignment : update.assignments()) {
            Type type = table.types(fields).get(values.size() - 1);
            Expression value = new ExpressionBinder(matches.block().resolver(Clause.SET)).bind(assignment.value());
            values.add(BindErrors.at(assignment.value().position(), () -> TypedExpressions.cast(value, type, false)));
        }
        return new BoundStatement.Update(matches.table(), select(matches, values), fields);
    }

    BoundStatement bind(Statement.Delete delete) {
        if (delete.where() == null
                && delete.target().isEmpty()
                && delete.using() == null
                && delete.tables() instanceof FromItem.Named named) {
            Table table = outerScope.table(named.parts(), "DELETE");
            return new BoundStatement.Truncate(
                    table, TableElementResolver.partitionIds(table, named.partitions()), true);
        }
        TargetTableResolver tables = new TargetTableResolver(outerScope, "DELETE", delete.tables(), delete.using());
        Matches matches = matches(tables, tables.named(delete.target()), delete.where());
        return new BoundStatement.Delete(matches.table(), select(matches, List.of(matches.address())));
    }

    /** The target is the table of the first qualified column in SET. Unqualified columns then belong to it too. */
    private static FromItem targetOf(Statement.Update update, TargetTableResolver tables) {
        List<SqlExpression.ColumnReference> columns =
                update.assignments().stream().map(Statement.Assignment::column).toList();
        List<SqlExpression.ColumnReference> qualified =
                columns.stream().filter(column -> !column.qualifier().isEmpty()).toList();
        FromItem target = tables.ownerOf((qualified.isEmpty() ? columns : qualified).get(0));
        for (SqlExpression.ColumnReference column : qualified) {
            if (!tables.ownerOf(column).equals(target)) {
                throw BindErrors.unsupported("An UPDATE of several tables", column.position());
            }
        }
        return target;
    }

    private Matches matches(TargetTableResolver tables, FromItem leaf, @Nullable SqlExpression where) {
        Table table = tables.table(leaf);
        BoundTable rows = new FromBinder(outerScope).bind(tables.withTarget(leaf));
        Column address = rows.scope().entries().stream()
                .filter(entry -> entry.hidden() && entry.name().equals(Table.ADDRESS.name()))
                .findFirst()
                .orElseThrow(
                        () -> BindErrors.invalid("This join gives no rows of the table to change", leaf.position()))
                .column();
        QueryBlock block = new QueryBlock(outerScope, rows.scope());
        // An outer join may have padded the target's side with NULLs.
        Expression condition = Expressions.and(List.of(
                new Not(new IsNull(address)),
                where == null ? Literal.TRUE : new ExpressionBinder(block.resolver(Clause.WHERE)).condition(where)));
        return new Matches(table, block, block.subqueries().filter(rows.plan(), condition), address);
    }

    private LogicalPlan select(Matches matches, List<Expression> values) {
        Projection projection =
                new Projection(matches.block().subqueries().attach(matches.plan(), values), outerScope.columns());
        values.forEach(value -> projection.add(value, "new value"));
        return outerScope.analysis().ctes().wrap(projection.plan());
    }
}
