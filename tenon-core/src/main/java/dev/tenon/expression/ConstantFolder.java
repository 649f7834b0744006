package dev.tenon.expression;

import dev.tenon.error.TenonException;
import dev.tenon.function.Environment;
import dev.tenon.function.cast.Casts;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Computes what an expression's constants decide, before any row is seen. */
public final class ConstantFolder {
    private static final Batch ONE_ROW = Batch.of(1, List.of());

    /** The functions that can take long over short constants, or make long ones of them. */
    private static final Pattern COSTLY = Pattern.compile("regexp_.*|i?like|repeat|[lr]pad");

    private ConstantFolder() {}

    /** An expression with the same values. A constant part that fails is left to fail if a row ever reaches it. */
    public static Expression fold(Expression expression, Environment environment) {
        return Expressions.rewrite(expression, part -> foldPart(part, environment));
    }

    /** The value of an expression that reads no column. */
    public static Literal evaluate(Expression expression, Environment environment) {
        if (expression instanceof Literal literal) {
            return literal;
        }
        Vector value = new EvaluatorCompiler(List.of(), environment)
                .compile(expression)
                .evaluate(ONE_ROW, Scratch.HEAP);
        return new Literal(expression.type(), Vectors.get(expression.type(), value, 0));
    }

    /**
     * The expression's value if it is the same in every row, statement and time zone; otherwise the expression. Nothing can
     * cancel this, so costly calls are left for {@link #fold}.
     */
    static Expression foldIfUniversal(Expression expression) {
        boolean isLeft = Expressions.anyPart(
                expression,
                part -> part instanceof Column
                        || part.type().hasTimeZone()
                        || (part instanceof Call call
                                && (call.arguments().isEmpty()
                                        || COSTLY.matcher(call.function().name())
                                                .matches())));
        return isLeft ? expression : tryEvaluate(expression, Casts.ANYWHERE);
    }

    /** The part's children are already folded. */
    private static Expression foldPart(Expression part, Environment environment) {
        if (part instanceof And || part instanceof Or) {
            return foldConnective(part, environment);
        }
        if (part instanceof Case choice) {
            return foldCase(choice);
        }
        if (part instanceof Coalesce) {
            return foldCoalesce(part);
        }
        if (part instanceof Column) {
            return part;
        }
        if (part.children().stream().allMatch(Literal.class::isInstance)) {
            return tryEvaluate(part, environment);
        }
        if (propagatesNull(part) && part.children().stream().anyMatch(ConstantFolder::isNull)) {
            return Literal.nullOf(part.type());
        }
        return part instanceof Comparison comparison ? CastUnwrapper.unwrap(comparison) : part;
    }

    private static Expression tryEvaluate(Expression constant, Environment environment) {
        try {
            return Expressions.isDeterministic(constant) ? evaluate(constant, environment) : constant;
        } catch (TenonException onlyIfReached) {
            return constant;
        }
    }

    private static Expression foldConnective(Expression part, Environment environment) {
        Literal deciding = part instanceof Or ? Literal.TRUE : Literal.FALSE;
        if (part.children().contains(deciding)) {
            return deciding;
        }
        Expression rest = part instanceof Or ? Expressions.or(part.children()) : Expressions.and(part.children());
        boolean isConstant = part.children().stream().allMatch(Literal.class::isInstance);
        return isConstant ? evaluate(rest, environment) : rest;
    }

    private static Expression foldCase(Case choice) {
        List<Case.When> reachable = new ArrayList<>();
        Expression otherwise = choice.otherwise();
        for (Case.When when : choice.branches()) {
            if (when.condition().equals(Literal.TRUE)) {
                otherwise = when.result();
                break;
            }
            if (!(when.condition() instanceof Literal)) {
                reachable.add(when);
            }
        }
        return reachable.isEmpty() ? otherwise : new Case(List.copyOf(reachable), otherwise);
    }

    private static Expression foldCoalesce(Expression coalesce) {
        List<Expression> reachable = new ArrayList<>();
        for (Expression choice : coalesce.children()) {
            if (!isNull(choice)) {
                reachable.add(choice);
                if (choice instanceof Literal) {
                    break;
                }
            }
        }
        if (reachable.isEmpty()) {
            return Literal.nullOf(coalesce.type());
        }
        return reachable.size() == 1 ? reachable.get(0) : new Coalesce(List.copyOf(reachable));
    }

    private static boolean propagatesNull(Expression part) {
        if (part instanceof Comparison comparison) {
            return comparison.operator() != Comparison.Operator.DISTINCT
                    && comparison.operator() != Comparison.Operator.NOT_DISTINCT;
        }
        return part instanceof Call call && call.function().propagatesNull();
    }

    private static boolean isNull(Expression expression) {
        return expression instanceof Literal literal && literal.value() == null;
    }
}
