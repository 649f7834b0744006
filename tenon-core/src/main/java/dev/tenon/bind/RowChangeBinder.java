package dev.tenon.bind;

import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.FromItem;
import dev.tenon.sql.Name;
import dev.tenon.sql.Statement;
import dev.tenon.sql.Term;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds UPDATE and DELETE to a query for the addresses of the rows that they change, and for the new values. */
final class RowChangeBinder {
    private final Surroundings surroundings;

    /** The rows that pass WHERE. */
    private record Matches(Table table, Block block, LogicalPlan plan, Column address) {}

    RowChangeBinder(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    BoundStatement bind(Statement.Update update) {
        Matches matches = matches(update.tables(), targetOf(update), update.where(), "UPDATE");
        TableDefinition table = matches.table().definition();
        List<Integer> fields = UnknownNames.fieldsOf(
                table,
                update.assignments().stream()
                        .map(assignment -> assignment.column().column())
                        .toList());
        List<Expression> values = new ArrayList<>(List.of(matches.address()));
        for (Statement.Assignment assignment : update.assignments()) {
            Type type = table.types(fields).get(values.size() - 1);
            Expression value = new TermBinder(matches.block().site(Clause.SET)).bind(assignment.value());
            values.add(Errors.at(assignment.value().position(), () -> TypedExpressions.cast(value, type, false)));
        }
        return new BoundStatement.Update(matches.table(), select(matches, values), fields);
    }

    BoundStatement bind(Statement.Delete delete) {
        if (delete.where() == null && delete.target() == null && delete.tables() instanceof FromItem.Named named) {
            Table table = surroundings.table(named.parts(), "DELETE");
            return new BoundStatement.Truncate(table, PartitionBinder.ids(table, named.partitions()), true);
        }
        Matches matches = matches(delete.tables(), delete.target(), delete.where(), "DELETE");
        return new BoundStatement.Delete(matches.table(), select(matches, List.of(matches.address())));
    }

    private static @Nullable Name targetOf(Statement.Update update) {
        List<Name> named = update.assignments().stream()
                .map(assignment -> assignment.column().qualifier())
                .filter(qualifier -> !qualifier.isEmpty())
                .map(qualifier -> qualifier.get(qualifier.size() - 1))
                .toList();
        for (Name other : named) {
            if (!other.matches(named.get(0).text())) {
                throw Errors.unsupported("An UPDATE of several tables", other.position());
            }
        }
        return named.isEmpty() ? null : named.get(0);
    }

    private Matches matches(FromItem tables, @Nullable Name named, @Nullable Term where, String statement) {
        List<FromItem> leaves = leaves(tables).toList();
        FromItem leaf = named == null
                ? leaves.get(0)
                : leaves.stream()
                        .filter(item -> asTarget(item)
                                .filter(target -> named.matches(target.alias().text()))
                                .isPresent())
                        .findFirst()
                        .orElseThrow(() -> new TenonException(
                                ErrorCode.UNKNOWN_TABLE,
                                "The statement has no table \"" + named.text() + "\"",
                                named.position()));
        FromItem.Target target = asTarget(leaf)
                .orElseThrow(() ->
                        Errors.invalid(statement + " can change only a table, not a file or a query", leaf.position()));
        Table table = surroundings.table(target.table().parts(), statement);
        BoundTable rows = new FromBinder(surroundings).bind(replace(tables, leaf, target));
        Column address = rows.scope().entries().stream()
                .filter(entry -> entry.merged() && entry.name().equals(Table.ADDRESS.name()))
                .findFirst()
                .orElseThrow(() -> Errors.invalid("This join gives no rows of the table to change", leaf.position()))
                .column();
        Block block = new Block(surroundings, rows.scope());
        // An outer join may have put NULLs in the place of a row of the table.
        Expression condition = Expressions.and(List.of(
                new Not(new IsNull(address)),
                where == null ? Literal.TRUE : new TermBinder(block.site(Clause.WHERE)).condition(where)));
        return new Matches(table, block, block.deferred().filter(rows.plan(), condition), address);
    }

    private LogicalPlan select(Matches matches, List<Expression> values) {
        Projection projection =
                new Projection(matches.block().deferred().attach(matches.plan(), values), surroundings.columns());
        values.forEach(value -> projection.add(value, "new value"));
        return surroundings.binding().sharedPlans().around(projection.plan());
    }

    private static Stream<FromItem> leaves(FromItem item) {
        return item instanceof FromItem.Join join
                ? Stream.concat(leaves(join.left()), leaves(join.right()))
                : Stream.of(item);
    }

    private static Optional<FromItem.Target> asTarget(FromItem item) {
        if (item instanceof FromItem.Aliased aliased
                && aliased.item() instanceof FromItem.Named named
                && aliased.columns().isEmpty()) {
            return Optional.of(new FromItem.Target(named, aliased.alias()));
        }
        return item instanceof FromItem.Named named
                ? Optional.of(new FromItem.Target(
                        named, named.parts().get(named.parts().size() - 1)))
                : Optional.empty();
    }

    private static FromItem replace(FromItem item, FromItem leaf, FromItem target) {
        if (item instanceof FromItem.Join join) {
            return join.over(replace(join.left(), leaf, target), replace(join.right(), leaf, target));
        }
        return item.equals(leaf) ? target : item;
    }
}
