package dev.tenon.bind.expression;

import dev.tenon.bind.planner.BoundCall.Aggregate;
import dev.tenon.bind.planner.WindowPlanner;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.NestedExpressions;
import dev.tenon.expression.Not;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.nested.ListFunctions;
import dev.tenon.function.scalar.SortKeyEncoding;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Binary;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Binds the order-sensitive aggregates: {@code array_agg}, {@code string_agg}, {@code first}, {@code last}, {@code min_by}, {@code max_by}, the quantiles and an
 * ordered {@code any_value}. Their sort keys and value are packed into one sortable argument by {@link SortKeyEncoding}.
 */
final class OrderedAggregateBinder {
    private static final Set<String> STRING_AGG = Set.of("string_agg", "group_concat", "listagg");
    private static final Set<String> MIN_BY = Set.of("arg_min", "argmin", "min_by");
    private static final Set<String> MAX_BY = Set.of("arg_max", "argmax", "max_by");
    private static final Set<String> QUANTILES =
            Set.of("median", "quantile_cont", "quantile_disc", "percentile_cont", "percentile_disc");
    private static final Set<String> LIST = Set.of("array_agg", "list");
    private static final Set<String> FIRST_OR_LAST = Set.of("first", "last", "arbitrary");

    private final SqlExpression.FunctionCall call;
    private final String name;
    private final ExpressionBinder expressions;
    private final List<WindowPlanner.OrderKey> order;
    private final boolean distinct;
    private final Expression filter;

    /** An aggregate call, and the scalar function that turns its output into the result. */
    record Bound(Aggregate aggregation, UnaryOperator<Expression> finish) {
        Bound(Aggregate aggregation) {
            this(aggregation, UnaryOperator.identity());
        }
    }

    OrderedAggregateBinder(
            SqlExpression.FunctionCall call,
            ExpressionBinder expressions,
            List<WindowPlanner.OrderKey> order,
            boolean distinct,
            Expression filter) {
        this.order = order;
        this.distinct = distinct;
        this.call = call;
        this.name = call.name().lowerCase();
        this.expressions = expressions;
        this.filter = filter;
    }

    static boolean handles(String name) {
        return Stream.of(STRING_AGG, MIN_BY, MAX_BY, QUANTILES, LIST, FIRST_OR_LAST)
                .anyMatch(names -> names.contains(name));
    }

    /** Whether the result depends on the order of the rows. */
    static boolean dependsOnOrder(String name) {
        return Stream.of(STRING_AGG, LIST, FIRST_OR_LAST).anyMatch(names -> names.contains(name));
    }

    /** {@code array_agg}: packed elements need only be concatenated to be a list. */
    static Bound list(Expression value, List<WindowPlanner.OrderKey> order, boolean distinct, Expression filter) {
        Expression element = TypedExpressions.call(ListFunctions.PACK, List.of(value));
        Aggregate collected = order.isEmpty()
                ? new Aggregate(AggregateFunction.COLLECT, List.of(element), distinct, filter)
                : new Aggregate(
                        AggregateFunction.STRING_AGG,
                        List.of(orderedEntry(element, order), new Literal(Type.BLOB, new Binary(new byte[0]))),
                        distinct,
                        filter);
        return new Bound(
                collected,
                elements -> TypedExpressions.call(
                        ListFunctions.COLLECTED, List.of(elements, Literal.nullOf(Type.list(value.type())))));
    }

    Bound bind() {
        if (LIST.contains(name)) {
            return list(requireOrderedByItself(firstArgument(1, 1)), order, distinct, filter);
        }
        if (FIRST_OR_LAST.contains(name)) {
            // In a row, a NULL counts as a value.
            Expression row = NestedExpressions.row(List.of(firstArgument(1, 1)));
            Bound picked = extremeEntry(
                    name.equals("last") ? AggregateFunction.MAX : AggregateFunction.MIN,
                    row,
                    orderedEntry(row, order),
                    filter);
            return new Bound(
                    picked.aggregation(),
                    entry -> NestedExpressions.field(picked.finish().apply(entry), 0));
        }
        if (STRING_AGG.contains(name)) {
            return stringAgg();
        }
        if (QUANTILES.contains(name)) {
            return quantile();
        }
        if (name.equals("any_value")) {
            Expression value = firstArgument(1, 1);
            return extremeEntry(AggregateFunction.MIN, value, orderedEntry(value, order), filter);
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

    private Expression requireOrderedByItself(Expression value) {
        if (distinct && !order.stream().allMatch(key -> key.value().equals(value))) {
            throw BindErrors.invalid(
                    "With DISTINCT, " + name + " can be ordered only by its own value", call.position());
        }
        return value;
    }

    private Bound stringAgg() {
        Expression value = requireOrderedByItself(firstArgument(1, 2));
        Literal separator =
                call.arguments().size() == 1 ? new Literal(Type.VARCHAR, ",") : parameter(1, Type.VARCHAR, "separator");
        return new Bound(new Aggregate(
                AggregateFunction.STRING_AGG,
                List.of(orderedEntry(TypedExpressions.cast(value, Type.VARCHAR, false), order), separator),
                distinct,
                filter));
    }

    private Bound quantile() {
        boolean isMedian = name.equals("median");
        boolean isWithinGroup = name.startsWith("percentile");
        if (isWithinGroup ? order.size() != 1 || call.arguments().size() != 1 : !order.isEmpty()) {
            throw BindErrors.invalid(
                    name + (isWithinGroup ? " takes (fraction) WITHIN GROUP (ORDER BY value)" : " takes no ORDER BY"),
                    call.position());
        }
        Expression given = isWithinGroup ? order.get(0).value() : isMedian ? firstArgument(1, 1) : firstArgument(2, 2);
        Literal fraction =
                isMedian ? new Literal(Type.DOUBLE, 0.5) : parameter(isWithinGroup ? 0 : 1, Type.DOUBLE, "fraction");
        if (!(fraction.value() instanceof Double share && share >= 0 && share <= 1)) {
            throw BindErrors.invalid(name + " takes a fraction from 0 to 1", call.position());
        }
        if (isWithinGroup && order.get(0).descending()) {
            // A negative fraction counts from the greatest value.
            fraction = new Literal(Type.DOUBLE, share == 0 ? 1.0 : -share);
        }
        boolean discrete = name.endsWith("_disc")
                || (isMedian
                        && (given.type().storage() == Storage.BYTES
                                || given.type().equals(Type.BOOLEAN)));
        Expression value = discrete ? given : TypedExpressions.cast(given, interpolated(given.type()), false);
        boolean isWord = value.type().storage() == Storage.LONG || value.type().storage() == Storage.DOUBLE;
        return new Bound(new Aggregate(
                discrete ? AggregateFunction.QUANTILE_DISC : AggregateFunction.QUANTILE_CONT,
                List.of(isWord ? value : ascendingEntry(value, value), fraction, Literal.nullOf(value.type())),
                distinct,
                filter));
    }

    /** The result type of interpolating between two values of a type. */
    private Type interpolated(Type type) {
        return switch (type.kind()) {
            case DECIMAL, FLOAT, TIME, TIME_NS, TIMESTAMP, TIMESTAMP_TZ, TIMESTAMP_NS, TIMESTAMP_NS_TZ -> type;
            case DATE -> Type.TIMESTAMP;
            case INTERVAL -> throw TenonException.unsupported(name + " of intervals");
            case VARCHAR, BLOB, UUID, BOOLEAN, JSON, LIST, STRUCT, MAP ->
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

    private Literal parameter(int index, Type type, String meaning) {
        SqlExpression argument = call.arguments().get(index);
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

    private static Expression orderedEntry(Expression value, List<WindowPlanner.OrderKey> order) {
        StringBuilder directions = new StringBuilder();
        order.forEach(key -> directions.append(SortKeyEncoding.direction(key.descending(), key.nullsFirst())));
        return entry(value, directions.toString(), Lists.map(order, WindowPlanner.OrderKey::value));
    }

    private static Expression ascendingEntry(Expression value, Expression key) {
        return entry(value, String.valueOf(SortKeyEncoding.direction(false, false)), List.of(key));
    }

    private static Expression entry(Expression value, String directions, List<Expression> keys) {
        return TypedExpressions.call(
                SortKeyEncoding.ENTRY, Lists.concat(List.of(value, new Literal(Type.VARCHAR, directions)), keys));
    }
}
