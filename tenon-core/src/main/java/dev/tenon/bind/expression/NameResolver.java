package dev.tenon.bind.expression;

import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.planner.SubqueryPlanner;
import dev.tenon.bind.scope.NameErrors;
import dev.tenon.bind.scope.Scope;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.SqlExpression;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Resolves column names for one clause of a query block. A name is looked up in the block's FROM clause, then in each
 * enclosing query, then among the select-list aliases. Some clauses put the aliases before the enclosing queries: see
 * {@link Clause}.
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
        Map<Column, SqlExpression.ColumnReference> references) {
    BindContext context() {
        return block.outerScope().context();
    }

    NameResolver forClause(Clause other) {
        return new NameResolver(block, other, visibleItems, aliasesFirst && other.followsGrouping(), references);
    }

    public NameResolver withVisibleItems(int count) {
        return new NameResolver(block, clause, count, false, references);
    }

    public NameResolver withAliasesFirst() {
        return new NameResolver(block, clause, visibleItems, true, references);
    }

    /** This resolver, followed by those of the enclosing queries. */
    List<NameResolver> chain() {
        return Lists.concat(List.of(this), block.outerScope().enclosing());
    }

    Optional<Expression> resolve(SqlExpression.ColumnReference name) {
        List<NameResolver> resolvers = chain();
        for (NameResolver resolver : resolvers) {
            Optional<Expression> found = resolver.find(name, resolver.clause.prefersAliasToOuterColumn());
            if (found.isPresent()) {
                return found.map(value -> asOuterReference(resolver, value, name));
            }
            // The nearest table with that name ends the search, even if it lacks the column.
            if (!name.qualifier().isEmpty()
                    && !resolver.block.scope().star(name.qualifier()).isEmpty()) {
                throw NameErrors.column(name, resolver.block.scope(), List.of());
            }
        }
        for (NameResolver resolver : resolvers) {
            Optional<Expression> found = resolver.alias(name);
            if (found.isPresent()) {
                return found.map(value -> asOuterReference(resolver, value, name));
            }
        }
        return Optional.empty();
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
        if (owner.block.equals(block)) {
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
                : list.item(index).bind(new NameResolver(block, Clause.SELECT, index, false, new HashMap<>()));
        block.requireAllowed(ExpressionSizeLimit.bounded(value), clause, name.position());
        return Optional.of(value);
    }
}
