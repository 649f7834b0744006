package dev.tenon.optimize.join.graph;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Case;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * What a join asks of a pair of rows, with the probe side on the left.
 *
 * @param terms the conditions, in their written order
 * @param test the terms of a mark's test
 * @param keys the terms that a hash table can serve
 * @param residual the other terms, in their order
 */
public record JoinCondition(
        List<Expression> terms,
        List<Expression> test,
        Predicate<Column> isProbe,
        List<EquiCondition> keys,
        List<Expression> residual) {
    /**
     * A key is computed for every row of its side, before the other conditions are tested. One that
     * {@linkplain Conditions#needsGuard needs a guard} therefore stays behind them, unless that leaves the join without any
     * key.
     */
    public static JoinCondition of(List<Expression> terms, List<Expression> test, Predicate<Column> isProbe) {
        List<EquiCondition> keys = new ArrayList<>();
        List<Expression> residual = new ArrayList<>();
        for (Expression term : terms) {
            EquiCondition.of(term, isProbe)
                    .filter(key -> keys.isEmpty() || !Conditions.needsGuard(term))
                    .map(key -> new EquiCondition(
                            guarded(key.left(), residual, isProbe),
                            guarded(key.right(), residual, isProbe.negate()),
                            key.matchesNull()))
                    .ifPresentOrElse(keys::add, () -> residual.add(term));
        }
        return new JoinCondition(terms, test, isProbe, keys, residual);
    }

    JoinCondition mirrored() {
        return new JoinCondition(terms, test, isProbe.negate(), Lists.map(keys, EquiCondition::mirrored), residual);
    }

    /** An operand that can fail is computed only for the rows that meet the earlier conditions on its own side. */
    static Expression guarded(Expression operand, List<Expression> earlier, Predicate<Column> side) {
        if (!Expressions.canFail(operand)) {
            return operand;
        }
        List<Expression> guards = Lists.filter(
                earlier, term -> columnsOf(term).stream().allMatch(side) && Expressions.isDeterministic(term));
        return guards.isEmpty()
                ? operand
                : new Case(List.of(new Case.When(Expressions.and(guards), operand)), Literal.nullOf(operand.type()));
    }
}
