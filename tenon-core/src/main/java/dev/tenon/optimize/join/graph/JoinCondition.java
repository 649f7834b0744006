package dev.tenon.optimize.join.graph;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Case;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A join condition, split into equi-join keys and a residual. The probe side is on the left.
 *
 * @param conjuncts the whole condition, in the written order
 * @param test the conjuncts of a mark's test
 * @param keys the equalities that can be hashed
 * @param residual the other conjuncts, in order
 * @param needsOneMatch whether the join only asks if a row has a match, as a semi, anti or mark join does
 */
public record JoinCondition(
        List<Expression> conjuncts,
        List<Expression> test,
        Predicate<Column> isProbe,
        List<EquiCondition> keys,
        List<Expression> residual,
        boolean needsOneMatch) {
    /**
     * A key is computed for every row of its side, before the other conjuncts are tested. An equality that {@linkplain
     * Conditions#needsGuard needs a guard} therefore stays in the residual, unless the join has no other key.
     */
    public static JoinCondition of(List<Expression> conjuncts, List<Expression> test, Predicate<Column> isProbe) {
        List<EquiCondition> keys = new ArrayList<>();
        List<Expression> residual = new ArrayList<>();
        for (Expression conjunct : conjuncts) {
            EquiCondition.of(conjunct, isProbe)
                    .filter(key -> keys.isEmpty() || !Conditions.needsGuard(conjunct))
                    .map(key -> new EquiCondition(
                            guarded(key.left(), residual, isProbe),
                            guarded(key.right(), residual, isProbe.negate()),
                            key.matchesNull()))
                    .ifPresentOrElse(keys::add, () -> residual.add(conjunct));
        }
        return new JoinCondition(conjuncts, test, isProbe, keys, residual, false);
    }

    /** The same condition in a join of this kind. */
    public JoinCondition in(JoinKind kind) {
        return new JoinCondition(conjuncts, test, isProbe, keys, residual, !kind.outputsPairs());
    }

    JoinCondition mirrored() {
        return new JoinCondition(
                conjuncts, test, isProbe.negate(), Lists.map(keys, EquiCondition::mirrored), residual, needsOneMatch);
    }

    /**
     * Wraps an operand that can fail in a CASE, so that only rows that pass the earlier conditions on its side evaluate
     * it.
     */
    static Expression guarded(Expression operand, List<Expression> earlier, Predicate<Column> side) {
        if (!Expressions.canFail(operand)) {
            return operand;
        }
        List<Expression> guards = Lists.filter(
                earlier,
                conjunct -> columnsOf(conjunct).stream().allMatch(side) && Expressions.isDeterministic(conjunct));
        return guards.isEmpty()
                ? operand
                : new Case(List.of(new Case.When(Expressions.and(guards), operand)), Literal.nullOf(operand.type()));
    }
}
