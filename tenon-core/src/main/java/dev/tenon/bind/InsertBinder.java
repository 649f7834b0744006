package dev.tenon.bind;

import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.expression.SequenceFunction;
import dev.tenon.bind.query.QueryBinder;
import dev.tenon.bind.query.ValuesBinder;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.Projection;
import dev.tenon.bind.scope.TableElementResolver;
import dev.tenon.catalog.Sequence;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.Statement;
import dev.tenon.type.Type;
import java.util.List;
import java.util.stream.IntStream;

/** Binds INSERT to a plan with one column per field of the table, in order. Omitted columns get their defaults. */
final class InsertBinder {
    private final OuterScope outerScope;

    InsertBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
    }

    BoundStatement bind(Statement.Insert insert) {
        Table table = outerScope.table(insert.name(), "INSERT");
        LogicalPlan rows = insert.byName()
                ? byName(table.definition(), insert.query())
                : rows(table.definition(), insert.columns(), insert.query());
        return new BoundStatement.Insert(
                table, rows, TableElementResolver.partitionIds(table, insert.partitions()), insert.overwrite());
    }

    /** The rows to insert. Empty {@code columns} means all columns. */
    LogicalPlan rows(TableDefinition table, List<Name> columns, Query query) {
        List<Integer> targets = targets(table, columns);
        return withDefaults(table, targets, rows(query, table.types(targets)));
    }

    static List<Integer> targets(TableDefinition table, List<Name> columns) {
        return columns.isEmpty()
                ? IntStream.range(0, table.columns().size()).boxed().toList()
                : TableElementResolver.fieldsOf(table, columns);
    }

    /** {@code rows} has a column of the right type for each of the target fields. */
    LogicalPlan withDefaults(TableDefinition table, List<Integer> targets, LogicalPlan rows) {
        Projection projection = new Projection(rows, outerScope.columns());
        for (int field = 0; field < table.columns().size(); field++) {
            TableDefinition.ColumnDefinition column = table.columns().get(field);
            int index = targets.indexOf(field);
            projection.add(
                    index < 0 ? defaultOf(column) : rows.columns().get(index),
                    column.field().name());
        }
        return outerScope.analysis().ctes().wrap(projection.plan());
    }

    private Expression defaultOf(TableDefinition.ColumnDefinition column) {
        Type type = column.field().type();
        return column.defaultValue() instanceof Sequence.NextValue next
                ? TypedExpressions.cast(
                        SequenceFunction.next(SequenceFunction.named(next.sequence(), outerScope), outerScope),
                        type,
                        false)
                : new Literal(type, column.defaultValue());
    }

    private LogicalPlan byName(TableDefinition table, Query query) {
        BoundQuery rows = new QueryBinder(outerScope).bind(query);
        List<Integer> targets = targets(
                table,
                rows.names().stream()
                        .map(name -> new Name(name, true, query.position()))
                        .toList());
        return withDefaults(
                table,
                targets,
                BindErrors.at(
                        query.position(),
                        () -> rows.castTo(table.types(targets), outerScope.columns())
                                .plan()));
    }

    private LogicalPlan rows(Query query, List<Type> types) {
        if (query.body() instanceof QueryBody.Values values && query.isBare()) {
            return new ValuesBinder(outerScope).bind(values, types).plan();
        }
        BoundQuery rows = new QueryBinder(outerScope).bind(query);
        if (rows.names().size() != types.size()) {
            throw BindErrors.invalid(
                    "The query has %s, but INSERT fills %d"
                            .formatted(BindErrors.count(rows.names().size(), "column"), types.size()),
                    query.position());
        }
        return BindErrors.at(
                query.position(), () -> rows.castTo(types, outerScope.columns()).plan());
    }
}
