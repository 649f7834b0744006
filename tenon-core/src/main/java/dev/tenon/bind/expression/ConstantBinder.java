package dev.tenon.bind.expression;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.Scope;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Binds and evaluates expressions that must be constant, such as a LIMIT, a DEFAULT or a partition bound. */
public final class ConstantBinder {
    private ConstantBinder() {}

    /**
     * A numeric literal: the narrowest of INTEGER, BIGINT and HUGEINT; DECIMAL if it has a point; DOUBLE if it has an
     * exponent or too many digits.
     */
    public static Literal number(String text) {
        int digits = (int) text.chars().filter(Character::isDigit).count();
        boolean exponent = text.contains("e") || text.contains("E");
        if (!exponent && !text.contains(".") && digits <= Type.MAX_PRECISION + 1) {
            BigInteger value = new BigInteger(text);
            if (value.bitLength() < Long.SIZE) {
                return new Literal(value.bitLength() < Integer.SIZE ? Type.INTEGER : Type.BIGINT, value.longValue());
            }
            if (value.bitLength() < 2 * Long.SIZE) {
                return new Literal(Type.HUGEINT, value);
            }
        } else if (!exponent && digits <= Type.MAX_PRECISION) {
            BigDecimal value = new BigDecimal(text);
            return new Literal(Type.decimal(digits, value.scale()), value);
        }
        Literal nearest = new Literal(Type.DOUBLE, Double.parseDouble(text));
        return exponent ? nearest : nearest.roundedFrom(new BigDecimal(text));
    }

    /** Evaluates an expression that must not reference any column, and casts it to the type. */
    public static Literal evaluate(SqlExpression syntax, Type type, Clause clause, OuterScope outerScope) {
        return evaluate(bind(syntax, clause, outerScope), type, syntax, outerScope);
    }

    /** As {@code evaluate}, but rejects a cast that changes the value. For bounds that rows are compared with. */
    public static Literal evaluateExactly(SqlExpression syntax, Type type, Clause clause, OuterScope outerScope) {
        Expression given = bind(syntax, clause, outerScope);
        Literal value = evaluate(given, type, syntax, outerScope);
        Expression same = BindErrors.at(
                syntax.position(), () -> TypedExpressions.compare(Comparison.Operator.EQUAL, value, given));
        if (Boolean.FALSE.equals(
                evaluate(same, Type.BOOLEAN, syntax, outerScope).value())) {
            throw BindErrors.invalid(
                    "As %s this value would become %s; write one that the type holds"
                            .formatted(type, ExpressionPrinter.constant(value)),
                    syntax.position());
        }
        return value;
    }

    private static Expression bind(SqlExpression syntax, Clause clause, OuterScope outerScope) {
        Expression value = new ExpressionBinder(new QueryBlock(outerScope, Scope.EMPTY).resolver(clause)).bind(syntax);
        if (!Expressions.columnsOf(value).isEmpty()) {
            throw BindErrors.unsupported("A column or subquery in " + clause.label(), syntax.position());
        }
        return value;
    }

    private static Literal evaluate(Expression value, Type type, SqlExpression syntax, OuterScope outerScope) {
        return BindErrors.at(
                syntax.position(),
                () -> ConstantFolder.evaluate(
                        TypedExpressions.cast(value, type, false),
                        outerScope.context().environment()));
    }
}
