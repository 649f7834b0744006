package dev.tenon.bind.expression;

import dev.tenon.bind.planner.BoundCall.Aggregate;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.scalar.SortKeyEncoding;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Binds the order-sensitive aggregates: {@code string_agg}, {@code min_by}, {@code max_by}, the quantiles and an
 * ordered {@code any_value}. Their sort keys and value are packed into one sortable argument by {@link SortKeyEncoding}.
 */
final class OrderedAggregateBinder {
    private static final Set<String> STRING_AGG = Set.of("string_agg", "group_concat", "listagg");
    private static final Set<String> MIN_BY = Set.of("arg_min", "argmin", "min_by");
    private static final Set<String> MAX_BY = Set.of("arg_max", "argmax", "max_by");
    private static final Set<String> QUANTILES = Set.of("median", "quantile_cont", "quantile_disc");

    private final SqlExpression.FunctionCall call;
    private final String name;
    private final ExpressionBinder expressions;
    private final Expression filter;

    /** An aggregate call, and the scalar function that turns its output into the result. */
    record Bound(Aggregate aggregation, UnaryOperator<Expression> finish) {
        Bound(Aggregate aggregation) {
            this(aggregation, UnaryOperator.identity());
        }
    }

    OrderedAggregateBinder(SqlExpression.FunctionCall call, ExpressionBinder expressions, Expression filter) {
        this.call = call;
        this.name = call.name().lowerCase();
        this.expressions = expressions;
        this.filter = filter;
    }

    static boolean handles(SqlExpression.FunctionCall call) {
        String name = call.name().lowerCase();
        return Stream.of(STRING_AGG, MIN_BY, MAX_BY, QUANTILES).anyMatch(names -> names.contains(name))
                || (name.equals("any_value") && !call.order().isEmpty());
    }

    Bound bind() {
        if (STRING_AGG.contains(name)) {
            return stringAgg();
        }
        if (QUANTILES.contains(name)) {
            return quantile();
        }
        if (name.equals("any_value")) {
            Expression value = firstArgument(1, 1);
            return extremeEntry(AggregateFunction.MIN, value, orderedEntry(value), filter);
        }
        Expression value = firstArgument(2, 2);
        Expression key = expressions.bind(call.arguments().get(1));
        return extremeEntry(
                MIN_BY.contains(name) ? AggregateFunction.MIN : AggregateFunction.MAX,
                value,
                ascendingEntry(value, key),
                Expressions.and(List.of(filter, new Not(new IsNull(key)))));
    }

    private static Bound extremeEntry(
            AggregateFunction extreme, Expression value, Expression entry, Expression filter) {
        return new Bound(
                new Aggregate(extreme, List.of(entry), false, filter),
                picked -> TypedExpressions.call(SortKeyEncoding.VALUE, List.of(picked, Literal.nullOf(value.type()))));
    }

    private Bound stringAgg() {
        Expression value = firstArgument(1, 2);
        if (call.distinct()
                && !call.order().stream()
                        .allMatch(item -> expressions.bind(item.expression()).equals(value))) {
            throw BindErrors.invalid(
                    "With DISTINCT, " + name + " can be ordered only by its own value", call.position());
        }
        Literal separator =
                call.arguments().size() == 1 ? new Literal(Type.VARCHAR, ",") : parameter(Type.VARCHAR, "separator");
        return new Bound(new Aggregate(
                AggregateFunction.STRING_AGG,
                List.of(orderedEntry(TypedExpressions.cast(value, Type.VARCHAR, false)), separator),
                call.distinct(),
                filter));
    }

    private Bound quantile() {
        boolean isMedian = name.equals("median");
        Expression given = isMedian ? firstArgument(1, 1) : firstArgument(2, 2);
        Literal fraction = isMedian ? new Literal(Type.DOUBLE, 0.5) : parameter(Type.DOUBLE, "fraction");
        if (!(fraction.value() instanceof Double share && share >= 0 && share <= 1)
                || !call.order().isEmpty()) {
            throw BindErrors.invalid(
                    name + " takes " + (call.order().isEmpty() ? "a fraction from 0 to 1" : "no ORDER BY"),
                    call.position());
        }
        boolean discrete = name.equals("quantile_disc")
                || (isMedian
                        && (given.type().storage() == Storage.BYTES
                                || given.type().equals(Type.BOOLEAN)));
        Expression value = discrete ? given : TypedExpressions.cast(given, interpolated(given.type()), false);
        boolean isWord = value.type().storage() == Storage.LONG || value.type().storage() == Storage.DOUBLE;
        return new Bound(new Aggregate(
                discrete ? AggregateFunction.QUANTILE_DISC : AggregateFunction.QUANTILE_CONT,
                List.of(isWord ? value : ascendingEntry(value, value), fraction, Literal.nullOf(value.type())),
                call.distinct(),
                filter));
    }

    /** The result type of interpolating between two values of a type. */
    private Type interpolated(Type type) {
        return switch (type.kind()) {
            case DECIMAL, FLOAT, TIME, TIME_NS, TIMESTAMP, TIMESTAMP_TZ, TIMESTAMP_NS, TIMESTAMP_NS_TZ -> type;
            case DATE -> Type.TIMESTAMP;
            case INTERVAL -> throw TenonException.unsupported(name + " of intervals");
            case VARCHAR, BLOB, UUID, BOOLEAN ->
                throw new TenonException(ErrorCode.TYPE_MISMATCH, name + " takes a number or a time, not " + type);
            default -> Type.DOUBLE;
        };
    }

    private Expression firstArgument(int least, int most) {
        if (call.arguments().size() < least || call.arguments().size() > most) {
            throw BindErrors.invalid(
                    name + " takes " + (least < most ? least + " or " : "") + BindErrors.count(most, "argument"),
                    call.position());
        }
        return expressions.bind(call.arguments().get(0));
    }

    private Literal parameter(Type type, String meaning) {
        SqlExpression argument = call.arguments().get(1);
        Expression value = expressions.bind(argument);
        if (Expressions.columnsOf(value).isEmpty()) {
            Literal constant = ConstantFolder.evaluate(
                    TypedExpressions.cast(value, type, false),
                    expressions.resolver().context().environment());
            if (constant.value() != null) {
                return constant;
            }
        }
        throw BindErrors.invalid(
                "The " + meaning + " of " + name + " must be a constant that is not NULL", argument.position());
    }

    private Expression orderedEntry(Expression value) {
        StringBuilder directions = new StringBuilder();
        call.order()
                .forEach(item -> directions.append(SortKeyEncoding.direction(item.descending(), item.nullsFirst())));
        return entry(
                value,
                directions.toString(),
                expressions.bindAll(
                        call.order().stream().map(SortItem::expression).toList()));
    }

    private static Expression ascendingEntry(Expression value, Expression key) {
        return entry(value, String.valueOf(SortKeyEncoding.direction(false, false)), List.of(key));
    }

    private static Expression entry(Expression value, String directions, List<Expression> keys) {
        return TypedExpressions.call(
                SortKeyEncoding.ENTRY, Lists.concat(List.of(value, new Literal(Type.VARCHAR, directions)), keys));
    }
}
