package dev.tenon.optimize.tree;

import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.scalar.SortKeyEncoding;
import dev.tenon.plan.Lists;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Set;

/**
 * Rewrites integer arithmetic as decimal arithmetic, whose types grow with the result. It can then be computed for rows that
 * the query as written never reaches. A wide decimal costs no more while its values fit 64 bits.
 */
public final class OverflowFree {
    private static final Set<String> OPERATORS = Set.of("+", "-", "*");

    private OverflowFree() {}

    /** The same number, perhaps in another type. The result can still fail if it has other operations, or too many digits. */
    public static Expression of(Expression value) {
        if (!value.type().isInteger() || !Expressions.canFail(value)) {
            return value;
        } else if (value instanceof Call call
                && OPERATORS.contains(call.function().name())) {
            return TypedExpressions.call(call.function().name(), Lists.map(call.arguments(), OverflowFree::asDecimal));
        } else if (value instanceof Case choice) {
            return TypedExpressions.caseOf(
                    Lists.map(choice.branches(), when -> new Case.When(when.condition(), of(when.result()))),
                    of(choice.otherwise()));
        } else if (value instanceof Coalesce) {
            return TypedExpressions.call("coalesce", Lists.map(value.children(), OverflowFree::of));
        }
        return value instanceof Cast cast && isWidening(cast) ? of(cast.input()) : value;
    }

    /**
     * The inequalities with all exact operands in their widest types, if any has integer arithmetic that can overflow.
     * That includes the fields of {@linkplain SortKeyEncoding sort keys}, whose types must be the same on both sides.
     */
    public static List<Comparison> bounds(List<Comparison> bounds) {
        if (bounds.stream().flatMap(bound -> bound.children().stream()).noneMatch(OverflowFree::needsWidening)) {
            return bounds;
        }
        return Lists.map(
                bounds, bound -> new Comparison(bound.operator(), widened(bound.left()), widened(bound.right())));
    }

    /** As {@link #bounds}, for one comparison. */
    public static Comparison bound(Comparison bound) {
        return bounds(List.of(bound)).get(0);
    }

    private static boolean needsWidening(Expression operand) {
        Expression number = unconverted(operand);
        return isSortKey(operand)
                ? operand.children().stream().anyMatch(OverflowFree::needsWidening)
                : !of(number).equals(number);
    }

    private static Expression widened(Expression operand) {
        Type type = operand.type();
        if (isSortKey(operand)) {
            // A sort key computes each field a second time, to rank its NULLs.
            Expression ranked = Expressions.rewrite(
                    operand, part -> part instanceof IsNull test ? new IsNull(of(unconverted(test.input()))) : part);
            return TypedExpressions.call(SortKeyEncoding.ENTRY, Lists.map(ranked.children(), OverflowFree::widened));
        } else if (type.isDecimal()) {
            type = Type.decimal(Type.MAX_PRECISION, type.scale());
        } else if (type.isInteger()) {
            type = Type.HUGEINT;
        }
        return TypedExpressions.cast(of(unconverted(operand)), type, false);
    }

    /** An integer without its cast to a decimal or a float. */
    private static Expression unconverted(Expression operand) {
        return operand instanceof Cast cast
                        && !cast.orNull()
                        && cast.input().type().isInteger()
                        && (cast.type().isDecimal() || cast.type().isFloatingPoint())
                ? cast.input()
                : operand;
    }

    private static boolean isSortKey(Expression value) {
        return Expressions.functionOf(value).equals(SortKeyEncoding.ENTRY);
    }

    private static Expression asDecimal(Expression operand) {
        Expression value = operand instanceof Cast cast && isWidening(cast) ? of(cast.input()) : of(operand);
        int digits = ExactRange.digits(value.type());
        return value.type().isInteger() && digits <= Type.MAX_PRECISION
                ? TypedExpressions.cast(value, Type.decimal(digits, 0), false)
                : value;
    }

    private static boolean isWidening(Cast cast) {
        Type from = cast.input().type();
        return from.isInteger() && ExactRange.digits(from) <= ExactRange.digits(cast.type());
    }
}
