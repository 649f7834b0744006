package dev.tenon.bind.query;

import dev.tenon.bind.context.ComparisonLog;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.NameErrors;
import dev.tenon.bind.scope.Projection;
import dev.tenon.bind.scope.Scope;
import dev.tenon.error.Position;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.List;

/** The pairs of columns that a USING or NATURAL join equates and merges. A join without a condition has none. */
final class UsingColumns {
    private final Scope left;
    private final Scope right;
    private final List<Pair> pairs;

    private record Pair(Scope.Entry left, Scope.Entry right, Position position) {}

    UsingColumns(List<Name> names, Scope left, Scope right) {
        this.left = left;
        this.right = right;
        this.pairs = names.stream()
                .map(name -> new Pair(find(name, left, "left"), find(name, right, "right"), name.position()))
                .toList();
    }

    /** The column names that both sides of a NATURAL JOIN have, in the order of the left side. */
    static List<Name> naturalNames(Scope left, Scope right, Position position) {
        List<Name> common = left.star(List.of()).stream()
                .map(entry -> new Name(entry.name(), false, position))
                .filter(name -> right.find(new SqlExpression.ColumnReference(List.of(name)))
                        .isPresent())
                .toList();
        if (common.isEmpty()) {
            throw BindErrors.invalid(
                    "The sides of this NATURAL JOIN have no column name in common; write CROSS JOIN for all pairs",
                    position);
        }
        return common;
    }

    private static Scope.Entry find(Name name, Scope scope, String side) {
        return scope.find(new SqlExpression.ColumnReference(List.of(name)))
                .orElseThrow(() -> NameErrors.columnOf(
                        "the " + side + " side of the join",
                        name,
                        scope.star(List.of()).stream().map(Scope.Entry::name).toList()));
    }

    /**
     * The join condition: equality on each pair, except that the last is compared by {@code lastOperator}, as ASOF
     * needs.
     */
    Expression condition(Comparison.Operator lastOperator, ComparisonLog comparisons) {
        List<Expression> conjuncts = new ArrayList<>();
        for (Pair pair : pairs) {
            Comparison.Operator operator =
                    conjuncts.size() == pairs.size() - 1 ? lastOperator : Comparison.Operator.EQUAL;
            conjuncts.add(BindErrors.at(
                    pair.position(),
                    () -> comparisons.compare(
                            operator, pair.left().column(), pair.right().column())));
        }
        return Expressions.and(conjuncts);
    }

    /**
     * Replaces each pair by one column, at the position of its left member. Its value comes from a side that is not
     * NULL-padded.
     */
    BoundTable merge(JoinKind kind, LogicalPlan join, ColumnFactory factory) {
        if (pairs.isEmpty()) {
            return new BoundTable(join, left.concat(right));
        }
        Projection projection = Projection.extending(join, factory);
        List<Scope.Entry> entries = new ArrayList<>(left.concat(right).entries());
        for (Pair pair : pairs) {
            String name = pair.left().name();
            Column column = switch (kind) {
                case FULL -> projection.add(coalesced(pair), name);
                case RIGHT -> pair.right().column();
                default -> pair.left().column();
            };
            entries.replaceAll(
                    entry -> entry.isWithin(pair.left()) || entry.isWithin(pair.right()) ? entry.asHidden() : entry);
            entries.set(entries.indexOf(pair.right()), pair.right().asHidden());
            int index = entries.indexOf(pair.left());
            entries.set(index, pair.left().asHidden());
            entries.add(index, new Scope.Entry(null, null, name, column, false));
        }
        return new BoundTable(projection.plan(), new Scope(List.copyOf(entries)));
    }

    private static Expression coalesced(Pair pair) {
        return BindErrors.at(
                pair.position(),
                () -> TypedExpressions.call(
                        "coalesce", List.of(pair.left().column(), pair.right().column())));
    }
}
