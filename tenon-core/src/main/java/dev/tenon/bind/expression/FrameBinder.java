package dev.tenon.bind.expression;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.Environment;
import dev.tenon.function.FrameClause;
import dev.tenon.plan.WindowFrame;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.WindowSpecification;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a window's frame and evaluates its offsets. */
final class FrameBinder {
    private final WindowSpecification.Frame frame;
    private final List<Expression> sortKeys;
    private final ExpressionBinder expressions;
    private final Environment environment;

    private FrameBinder(WindowSpecification.Frame frame, List<Expression> sortKeys, NameResolver resolver) {
        this.frame = frame;
        this.sortKeys = sortKeys;
        this.expressions = new ExpressionBinder(resolver.forClause(Clause.FRAME));
        this.environment = resolver.context().environment();
    }

    static WindowFrame bind(
            WindowSpecification.@Nullable Frame written, List<Expression> sortKeys, NameResolver resolver) {
        WindowFrame frame =
                written == null ? WindowFrame.THROUGH_PEERS : new FrameBinder(written, sortKeys, resolver).bind();
        // Without ORDER BY, all rows are peers.
        return sortKeys.isEmpty() && frame.equals(WindowFrame.THROUGH_PEERS) ? WindowFrame.WHOLE_PARTITION : frame;
    }

    private WindowFrame bind() {
        FrameClause.BoundType start = frame.start().edge();
        FrameClause.BoundType end = frame.end().edge();
        if (start.compareTo(end) > 0
                || start == FrameClause.BoundType.UNBOUNDED_FOLLOWING
                || end == FrameClause.BoundType.UNBOUNDED_PRECEDING) {
            throw BindErrors.invalid(
                    "A frame cannot run from " + FrameClause.formatBound(start, "n") + " to "
                            + FrameClause.formatBound(end, "n"),
                    frame.position());
        }
        // Equivalent frames are normalized to RANGE.
        boolean unitCounts = start.hasOffset()
                || end.hasOffset()
                || (frame.unit() == FrameClause.Unit.ROWS
                        && (start == FrameClause.BoundType.CURRENT_ROW || end == FrameClause.BoundType.CURRENT_ROW));
        return new WindowFrame(
                unitCounts ? frame.unit() : FrameClause.Unit.RANGE,
                bound(frame.start()),
                bound(frame.end()),
                frame.exclusion());
    }

    private WindowFrame.Bound bound(WindowSpecification.Bound written) {
        SqlExpression offset = written.offset();
        if (offset == null) {
            return new WindowFrame.Bound(written.edge());
        }
        Expression value = expressions.bind(offset);
        if (!Expressions.columnsOf(value).isEmpty()) {
            throw BindErrors.unsupported("A column or subquery in " + Clause.FRAME.label(), offset.position());
        }
        return BindErrors.at(
                offset.position(),
                () -> frame.unit() == FrameClause.Unit.RANGE
                        ? rangeBound(written.edge(), value)
                        : new WindowFrame.Bound(written.edge(), offset(value, Type.BIGINT)));
    }

    private WindowFrame.Bound rangeBound(FrameClause.BoundType edge, Expression value) {
        if (sortKeys.size() != 1) {
            throw BindErrors.invalid("RANGE with an offset needs an ORDER BY of one key", frame.position());
        }
        Expression key = sortKeys.get(0);
        Type written = value.type();
        boolean isNumber = key.type().isNumeric() || (key.type().equals(Type.DATE) && written.isInteger());
        boolean isTime = key.type().isDateOrTimestamp()
                || key.type().isTime()
                || key.type().equals(Type.INTERVAL);
        boolean fits = isNumber
                ? written.isNumeric()
                : isTime && (written.equals(Type.INTERVAL) || written.equals(Type.VARCHAR));
        if (!fits) {
            throw new TenonException(
                    ErrorCode.TYPE_MISMATCH,
                    "RANGE cannot measure a sort key of type " + key.type() + " by an offset of type " + written);
        }
        WindowFrame.Bound bound = new WindowFrame.Bound(edge, offset(value, isNumber ? written : Type.INTERVAL));
        // Raises any type error now, while it can still be given a position.
        bound.keyAndLimit(key, false);
        return bound;
    }

    private Literal offset(Expression value, Type type) {
        Literal offset = ConstantFolder.evaluate(TypedExpressions.cast(value, type, false), environment);
        Expression zero = TypedExpressions.cast(
                new Literal(Type.VARCHAR, type.equals(Type.INTERVAL) ? "0 seconds" : "0"), type, false);
        Expression isValid = TypedExpressions.compare(Comparison.Operator.GREATER_OR_EQUAL, offset, zero);
        if (!ConstantFolder.evaluate(isValid, environment).equals(Literal.TRUE)) {
            throw BindErrors.invalid("A frame's offset cannot be negative or NULL", frame.position());
        }
        return offset;
    }
}
