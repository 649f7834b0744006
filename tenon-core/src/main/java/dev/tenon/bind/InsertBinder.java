package dev.tenon.bind;

import dev.tenon.catalog.Relation;
import dev.tenon.catalog.Table;
import dev.tenon.expression.Column;
import dev.tenon.expression.Literal;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.Name;
import dev.tenon.sql.Query;
import dev.tenon.sql.QueryBody;
import dev.tenon.sql.Statement;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.List;

/** Binds INSERT to a plan that has all of the table's fields, in order. Those not named are NULL. */
final class InsertBinder {
    private final Surroundings surroundings;

    InsertBinder(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    BoundStatement bind(Statement.Insert insert) {
        Relation relation = surroundings.relation(insert.name());
        if (!(relation instanceof Table table)) {
            throw Errors.invalid(
                    "\"" + relation.name() + "\" is a view, and INSERT needs a table",
                    insert.name().get(0).position());
        }
        Errors.requireDistinct(insert.columns(), "Column");
        List<Field> targets = insert.columns().isEmpty()
                ? table.fields()
                : insert.columns().stream().map(name -> field(table, name)).toList();
        LogicalPlan rows =
                rows(insert.query(), targets.stream().map(Field::type).toList());
        List<Column> given = rows.columns();
        Projection projection = new Projection(rows, surroundings.columns());
        for (Field field : table.fields()) {
            int index = targets.indexOf(field);
            projection.add(index < 0 ? Literal.nullOf(field.type()) : given.get(index), field.name());
        }
        return new BoundStatement.Insert(
                table, surroundings.binding().sharedPlans().around(projection.plan()));
    }

    private static Field field(Table table, Name name) {
        return table.fields().stream()
                .filter(field -> name.matches(field.name()))
                .findFirst()
                .orElseThrow(() -> UnknownNames.columnOf(
                        "\"" + table.name() + "\"",
                        name,
                        table.fields().stream().map(Field::name).toList()));
    }

    private LogicalPlan rows(Query query, List<Type> types) {
        if (query.body() instanceof QueryBody.Values values && query.isBare()) {
            return new ValuesBinder(surroundings).bind(values, types).plan();
        }
        BoundQuery rows = new QueryBinder(surroundings).bind(query);
        if (rows.names().size() != types.size()) {
            throw Errors.invalid(
                    "The query has %s, but INSERT fills %d"
                            .formatted(Errors.count(rows.names().size(), "column"), types.size()),
                    query.position());
        }
        return Errors.at(
                query.position(),
                () -> rows.castTo(types, surroundings.columns()).plan());
    }
}
