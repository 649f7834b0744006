package dev.tenon.bind.expression;

import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.planner.SubqueryPlanner;
import dev.tenon.bind.scope.NameErrors;
import dev.tenon.bind.scope.Scope;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.NestedExpressions;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Resolves column names for one clause of a query block. A name is looked up in the block's FROM clause, then in each
 * enclosing query, then among the select-list aliases. Some clauses put the aliases before the enclosing queries: see
 * {@link Clause}. The parameters of lambdas and macros come before all. Parts after the name of a struct are its fields.
 *
 * @param visibleItems the number of select items whose aliases are visible: an item sees only those before it
 * @param aliasesFirst whether an alias takes precedence over a column that is not a grouping key
 * @param references collects the first reference to each column, as the position for errors that are found later
 */
public record NameResolver(
        QueryBlock block,
        Clause clause,
        int visibleItems,
        boolean aliasesFirst,
        Map<Column, SqlExpression.ColumnReference> references,
        Locals locals) {
    BindContext context() {
        return block.outerScope().context();
    }

    NameResolver forClause(Clause other) {
        return new NameResolver(
                block, other, visibleItems, aliasesFirst && other.followsGrouping(), references, locals);
    }

    public NameResolver withVisibleItems(int count) {
        return new NameResolver(block, clause, count, false, references, locals);
    }

    public NameResolver withAliasesFirst() {
        return new NameResolver(block, clause, visibleItems, true, references, locals);
    }

    NameResolver with(Locals other) {
        return new NameResolver(block, clause, visibleItems, aliasesFirst, references, other);
    }

    /** This resolver, followed by those of the enclosing queries. */
    List<NameResolver> chain() {
        return Lists.concat(List.of(this), block.outerScope().enclosing());
    }

    Optional<Expression> resolve(SqlExpression.ColumnReference name) {
        List<NameResolver> resolvers = chain();
        for (NameResolver resolver : resolvers) {
            Function<NameResolver, Expression> local =
                    resolver.locals.values().get(name.parts().get(0).lowerCase());
            Expression value = local == null ? null : local.apply(this);
            if (value != null && (name.qualifier().isEmpty() || hasFields(value))) {
                // The parameters of a table macro are in no query that could compute them.
                boolean isFree = resolver.clause == Clause.FROM
                        || Expressions.columnsOf(value).isEmpty();
                return Optional.of(fields(isFree ? value : asOuterReference(resolver, value, name), name, 1));
            }
        }
        for (NameResolver resolver : resolvers) {
            Optional<Expression> found =
                    withFields(name, prefix -> resolver.find(prefix, resolver.clause.prefersAliasToOuterColumn()));
            if (found.isPresent()) {
                return found.map(value -> asOuterReference(resolver, value, name));
            }
            // The nearest table with that name ends the search, even if it lacks the column.
            if (!name.qualifier().isEmpty()
                    && !resolver.block.scope().star(name.qualifier()).isEmpty()) {
                return resolver.bySpelling(name)
                        .map(value -> asOuterReference(resolver, value, name))
                        .or(() -> {
                            throw NameErrors.column(name, resolver.block.scope(), List.of());
                        });
            }
        }
        for (NameResolver resolver : resolvers) {
            Optional<Expression> found = withFields(name, resolver::alias)
                    .or(() -> resolver.bySpelling(name))
                    .or(() -> resolver.wholeRow(name));
            if (found.isPresent()) {
                return found.map(value -> asOuterReference(resolver, value, name));
            }
        }
        return Optional.empty();
    }

    /** Looks up the longest start of the name that is found, and takes the remaining parts as its fields. */
    private static Optional<Expression> withFields(
            SqlExpression.ColumnReference name, Function<SqlExpression.ColumnReference, Optional<Expression>> finder) {
        Optional<Expression> whole = finder.apply(name);
        for (int length = name.parts().size() - 1; whole.isEmpty() && length > 0; length--) {
            Optional<Expression> start = finder.apply(
                            new SqlExpression.ColumnReference(name.parts().subList(0, length)))
                    .filter(NameResolver::hasFields);
            if (start.isPresent()) {
                return Optional.of(fields(start.get(), name, length));
            }
        }
        return whole;
    }

    private static boolean hasFields(Expression value) {
        return value.type().isNested()
                || value.type().equals(Type.JSON)
                || value.type().equals(Type.NULL);
    }

    private static Expression fields(Expression start, SqlExpression.ColumnReference name, int firstField) {
        Expression value = start;
        for (Name field : name.parts().subList(firstField, name.parts().size())) {
            value = NestedExpressions.field(value, field.text());
        }
        return value;
    }

    /** A file's field is headed {@code user.id}, and any other {@code id}. Either spelling finds either. */
    private Optional<Expression> bySpelling(SqlExpression.ColumnReference name) {
        List<Name> parts = name.parts().stream()
                .flatMap(part ->
                        Stream.of(part.text().split("\\.", -1)).map(text -> new Name(text, true, part.position())))
                .toList();
        return parts.size() > name.parts().size()
                ? withFields(new SqlExpression.ColumnReference(parts), prefix -> find(prefix, false))
                : block.scope().findByLastPart(name).map(Scope.Entry::column);
    }

    /** The name of a table stands for its row, as a struct. */
    private Optional<Expression> wholeRow(SqlExpression.ColumnReference name) {
        List<Scope.Entry> entries = block.scope().star(name.parts());
        return entries.isEmpty()
                ? Optional.empty()
                : Optional.of(NestedExpressions.struct(
                        Lists.map(entries, Scope.Entry::name), Lists.map(entries, Scope.Entry::column)));
    }

    TenonException unknown(SqlExpression.ColumnReference name) {
        Scope visible = chain().stream().map(resolver -> resolver.block.scope()).reduce(Scope.EMPTY, Scope::concat);
        return NameErrors.column(name, visible, block.selectList().aliases(visibleItems));
    }

    /**
     * Makes a value of an enclosing query usable in a subquery, as a column that the enclosing query computes. That is
     * needed for an alias, and for a key of grouping sets, whose column is not known until the aggregation is planned.
     */
    private Expression asOuterReference(NameResolver owner, Expression value, SqlExpression.ColumnReference name) {
        // The items to the left of a lateral one are in no query that could compute a value.
        if (owner.block.equals(block) || owner.clause == Clause.FROM) {
            return value;
        }
        SubqueryPlanner subqueries = owner.block.subqueries();
        return owner.clause.followsGrouping() && owner.block.aggregation().mayHaveSets()
                ? subqueries.copyOf(value, name.column().text())
                : subqueries.asColumn(value, name.column().text());
    }

    private Optional<Expression> find(SqlExpression.ColumnReference name, boolean orAlias) {
        Optional<Column> column = block.scope().find(name).map(Scope.Entry::column);
        boolean hidden =
                aliasesFirst && column.isPresent() && !block.aggregation().isKey(column.get());
        Optional<Expression> alias = hidden || (orAlias && column.isEmpty()) ? alias(name) : Optional.empty();
        if (alias.isPresent()) {
            return alias;
        }
        column.ifPresent(found -> references.putIfAbsent(found, name));
        return column.map(Expression.class::cast);
    }

    /**
     * Resolves a select-list alias. Before the aggregation the item is bound again, since its subqueries must be joined
     * there too.
     */
    private Optional<Expression> alias(SqlExpression.ColumnReference name) {
        SelectList list = block.selectList();
        int index = name.qualifier().isEmpty() ? list.indexOfAlias(name.column(), visibleItems) : -1;
        if (index < 0) {
            return Optional.empty();
        }
        // A clause that is evaluated before the aggregation cannot reuse the item's value, and the item may not be
        // bound yet.
        Expression value = clause.followsGrouping() && list.hasValue(index)
                ? list.value(index)
                : list.item(index)
                        .bind(new NameResolver(block, Clause.SELECT, index, false, new HashMap<>(), Locals.NONE));
        block.requireAllowed(ExpressionSizeLimit.bounded(value), clause, name.position());
        return Optional.of(value);
    }
}
