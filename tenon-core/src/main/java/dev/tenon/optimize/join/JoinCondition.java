package dev.tenon.optimize.join;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Case;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Equality;
import dev.tenon.optimize.tree.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A join's conditions, split into the equalities that a hash table can serve and the rest, in their order. */
record JoinCondition(List<Equality> keys, List<Expression> residual) {
    /**
     * A key is computed for every row of its side, before the other conditions are tested. One that {@linkplain
     * Conditions#needsGuard needs a guard} therefore stays behind them, unless that leaves the join without any key.
     * Then each operand is computed only for the rows that meet the earlier conditions on its own side.
     */
    static JoinCondition of(List<Expression> conditions, Predicate<Column> isLeft) {
        List<Equality> keys = new ArrayList<>();
        List<Expression> residual = new ArrayList<>();
        for (Expression condition : conditions) {
            Equality.of(condition, isLeft)
                    .filter(key -> keys.isEmpty() || !Conditions.needsGuard(condition))
                    .map(key -> new Equality(
                            guarded(key.left(), residual, isLeft),
                            guarded(key.right(), residual, isLeft.negate()),
                            key.matchesNull()))
                    .ifPresentOrElse(keys::add, () -> residual.add(condition));
        }
        return new JoinCondition(keys, residual);
    }

    JoinCondition mirrored() {
        return new JoinCondition(Lists.map(keys, Equality::mirrored), residual);
    }

    List<Expression> all() {
        return Lists.concat(Lists.map(keys, Equality::condition), residual);
    }

    private static Expression guarded(Expression operand, List<Expression> earlier, Predicate<Column> side) {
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
