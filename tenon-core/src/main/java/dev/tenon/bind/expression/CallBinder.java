package dev.tenon.bind.expression;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.planner.BoundCall;
import dev.tenon.bind.planner.BoundCall.Aggregate;
import dev.tenon.bind.planner.WindowPlanner;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.NestedExpressions;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.expression.VolatileFunction;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.function.RankingFunction;
import dev.tenon.function.UserFunction;
import dev.tenon.function.ValueFunction;
import dev.tenon.plan.Lists;
import dev.tenon.sql.ExpressionFormatter;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.WindowSpecification;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one call of a scalar, aggregate or window function. */
final class CallBinder {
    /** Well-known functions that Tenon lacks. They get "not supported" instead of a spelling suggestion. */
    private static final Set<String> UNSUPPORTED = Set.of("explode", "timestampdiff", "timestampadd", "columns");

    private final ExpressionBinder expressions;
    private final NameResolver resolver;
    private final SqlExpression.FunctionCall call;
    private final String name;

    /** What the call of the macro that this one is in adds to an aggregate. */
    private final Locals.@Nullable Modifiers inherited;

    CallBinder(ExpressionBinder expressions, SqlExpression.FunctionCall call) {
        this.expressions = expressions;
        this.resolver = expressions.resolver();
        this.call = call;
        this.name = call.name().lowerCase();
        this.inherited = resolver.locals().modifiers();
    }

    /** Whether the binder has the function itself. A macro may hide only another macro. */
    static boolean isPrimitive(String name, FunctionRegistry functions) {
        return functions.scalarNames().contains(name)
                || AggregateFunction.named(name).isPresent()
                || OrderedAggregateBinder.handles(name)
                || NestedBinder.handles(name)
                || RankingFunction.named(name).isPresent()
                || ValueFunction.named(name).isPresent()
                || name.equals(SequenceFunction.NEXT)
                || name.equals(SequenceFunction.CURRENT);
    }

    Expression bind() {
        if (call.window() != null
                && (name.equals("first") || name.equals("last"))
                && call.order().isEmpty()
                && call.filter() == null) {
            Name ofFrame = new Name(name + "_value", false, call.position());
            return new CallBinder(
                            expressions,
                            new SqlExpression.FunctionCall(
                                    ofFrame,
                                    call.arguments(),
                                    List.of(),
                                    call.star(),
                                    call.distinct(),
                                    call.ignoreNulls(),
                                    null,
                                    call.window()))
                    .bind();
        }
        if (name.equals("mode")
                && call.arguments().isEmpty()
                && call.order().size() == 1
                && !call.order().get(0).descending()) {
            return rebound(List.of(call.order().get(0).expression()), List.of());
        }
        int fractions = name.startsWith("percentile_") ? 0 : name.startsWith("quantile_") ? 1 : -1;
        if (fractions >= 0
                && call.arguments().size() == fractions + 1
                && call.arguments().get(fractions) instanceof SqlExpression.ListLiteral list) {
            return NestedExpressions.list(Lists.map(
                    list.elements(),
                    fraction -> rebound(
                            Lists.concat(call.arguments().subList(0, fractions), List.of(fraction)), call.order())));
        }
        boolean isAggregate = AggregateFunction.named(name).isPresent() || OrderedAggregateBinder.handles(name);
        Optional<RankingFunction> ranking = RankingFunction.named(name);
        Optional<ValueFunction> value = ValueFunction.named(name);
        WindowSpecification window = call.window();
        boolean inheritsWindow = isAggregate
                && window == null
                && inherited != null
                && inherited.call().window() != null;
        window = inheritsWindow ? requireNonNull(inherited).call().window() : window;
        if (call.ignoreNulls() && value.isEmpty()) {
            throw misuse("takes no IGNORE NULLS");
        }
        if (!isAggregate && ranking.isEmpty() && value.isEmpty()) {
            return name.equals("grouping") || name.equals("grouping_id") ? grouping() : scalar();
        }
        if (!isAggregate && (window == null || !call.order().isEmpty())) {
            throw misuse(window == null ? "needs an OVER clause" : "takes its ORDER BY in the OVER clause");
        }
        if (window == null) {
            return aggregate();
        }
        if (!resolver.clause().allowsWindows()) {
            throw QueryBlock.notAllowed("A window function", resolver.clause(), call.position());
        }
        ExpressionBinder inner = new ExpressionBinder(resolver.forClause(Clause.WINDOW));
        WindowBinder windows = resolver.block().windowBinder();
        if (isAggregate) {
            OrderedAggregateBinder.Bound bound = aggregation(inner);
            return bound.finish()
                    .apply(windows.bind(bound.aggregation(), window, inheritsWindow ? ofCaller(inner) : inner, name));
        }
        return windows.bind(
                ranking.map(function -> ranking(function, inner))
                        .orElseGet(() -> valueFunction(value.orElseThrow(), inner)),
                window,
                inner,
                name);
    }

    /** The same call with other arguments: {@code mode() WITHIN GROUP} with its value, or a quantile with one of a list of fractions. */
    private Expression rebound(List<SqlExpression> arguments, List<SortItem> order) {
        return new CallBinder(
                        expressions,
                        new SqlExpression.FunctionCall(
                                call.name(),
                                arguments,
                                order,
                                call.star(),
                                call.distinct(),
                                call.ignoreNulls(),
                                call.filter(),
                                call.window()))
                .bind();
    }

    private Expression grouping() {
        if (!call.isPlain()) {
            throw misuse("takes only keys of GROUP BY");
        }
        if (!resolver.clause().followsGrouping()) {
            throw QueryBlock.notAllowed("GROUPING", resolver.clause(), call.position());
        }
        List<Expression> keys =
                new ExpressionBinder(resolver.forClause(Clause.AGGREGATE_ARGUMENT)).bindAll(call.arguments());
        return resolver.block().aggregation().addGroupingCall(keys, ExpressionFormatter.of(call), call.position());
    }

    private Expression scalar() {
        OuterScope outerScope = resolver.block().outerScope();
        UserFunction registered = functions().userFunctions().get(name);
        if (registered == null && !isPrimitive(name, functions())) {
            return MacroBinder.find(List.of(call.name()), outerScope)
                    .orElseThrow(this::unknown)
                    .bind(call, resolver);
        } else if (!call.isPlain()) {
            throw misuse("is not an aggregate, so it takes no *, DISTINCT, ORDER BY, FILTER or OVER");
        } else if (registered != null) {
            return TypedExpressions.call(registered, expressions.bindAll(call.arguments()));
        } else if (name.equals(SequenceFunction.NEXT) || name.equals(SequenceFunction.CURRENT)) {
            return SequenceFunction.call(name, SequenceFunction.sequenceOf(call, outerScope), outerScope);
        }
        if (NestedBinder.handles(name)) {
            return VolatileFunction.identify(new NestedBinder(expressions).bind(call), outerScope.columns());
        }
        List<Expression> arguments = expressions.bindAll(call.arguments());
        boolean joinsLists = name.equals("concat")
                && arguments.stream().anyMatch(argument -> argument.type().isList());
        Expression value = TypedExpressions.call(functions().scalar(joinsLists ? "list_concat" : name), arguments);
        return VolatileFunction.identify(value, outerScope.columns());
    }

    /** A binder for the same clause, with the names of the macro's caller. */
    private ExpressionBinder ofCaller(ExpressionBinder inner) {
        return new ExpressionBinder(
                requireNonNull(inherited).resolver().forClause(inner.resolver().clause()));
    }

    private FunctionRegistry functions() {
        return resolver.context().functions();
    }

    private TenonException unknown() {
        if (name.equals("rollup") || name.equals("cube")) {
            return misuse("can only be an item of GROUP BY, with at least one key");
        }
        if (UNSUPPORTED.contains(name)) {
            return TenonException.unsupported(name.toUpperCase(Locale.ROOT));
        }
        List<String> known = Stream.concat(
                        functions().entries().stream()
                                .filter(function -> !function.kind().equals("table"))
                                .flatMap(function -> function.names().stream()),
                        functions().userFunctions().keySet().stream())
                .toList();
        return new TenonException(
                ErrorCode.UNKNOWN_FUNCTION,
                "There is no function \"" + call.name().text() + "\"" + NearNames.suggestion(name, known));
    }

    /** An aggregate belongs to the innermost query whose columns it reads, which may be an enclosing query. */
    private Expression aggregate() {
        OrderedAggregateBinder.Bound bound =
                aggregation(new ExpressionBinder(resolver.forClause(Clause.AGGREGATE_ARGUMENT)));
        Aggregate aggregation = bound.aggregation();
        Set<Column> read = Expressions.columnsOf(aggregation.inputs());
        NameResolver owner = resolver.chain().stream()
                .filter(candidate -> read.stream().anyMatch(candidate.block()::owns))
                .findFirst()
                .orElse(resolver);
        if (!owner.clause().followsGrouping()) {
            throw QueryBlock.notAllowed("An aggregate", owner.clause(), call.position());
        }
        for (Expression input : aggregation.inputs()) {
            owner.block().requireAllowed(input, Clause.AGGREGATE_ARGUMENT, call.position());
        }
        // The optimizer may split or copy an aggregate with its arguments, so volatile calls are hoisted out.
        Aggregate overColumns = aggregation.map(owner.block().subqueries()::hoistVolatile);
        return bound.finish().apply(owner.block().aggregation().add(overColumns, ExpressionFormatter.of(call)));
    }

    private OrderedAggregateBinder.Bound aggregation(ExpressionBinder inner) {
        SqlExpression.FunctionCall outer = inherited == null ? null : inherited.call();
        Expression filter = filterOf(call, inner);
        List<WindowPlanner.OrderKey> order = orderOf(call, inner);
        if (outer != null) {
            requireNonNull(inherited).used().set(true);
            filter = Expressions.and(List.of(filterOf(outer, ofCaller(inner)), filter));
            order = Lists.concat(order, orderOf(outer, ofCaller(inner)));
        }
        boolean distinct = call.distinct() || (outer != null && outer.distinct());
        if (order.isEmpty() && !distinct && takesInputOrder(inner)) {
            order = resolver.block().useInputOrder();
        }
        if (OrderedAggregateBinder.handles(name) || (name.equals("any_value") && !order.isEmpty())) {
            return new OrderedAggregateBinder(call, inner, order, distinct, filter).bind();
        }
        return new OrderedAggregateBinder.Bound(
                aggregation(AggregateFunction.named(name).orElseThrow(), inner, distinct, filter));
    }

    /** Whether it is an aggregate such as {@code string_agg} over the rows of a sorted subquery, whose order its user expects. */
    private boolean takesInputOrder(ExpressionBinder inner) {
        return resolver.block().hasInputOrder()
                && inner.resolver().clause() == Clause.AGGREGATE_ARGUMENT
                && OrderedAggregateBinder.dependsOnOrder(name)
                && Expressions.columnsOf(inner.bindAll(call.arguments())).stream()
                        .anyMatch(resolver.block()::owns);
    }

    private static Expression filterOf(SqlExpression.FunctionCall call, ExpressionBinder binder) {
        SqlExpression filter = call.filter();
        return filter == null ? Literal.TRUE : binder.condition(filter);
    }

    private static List<WindowPlanner.OrderKey> orderOf(SqlExpression.FunctionCall call, ExpressionBinder binder) {
        return Lists.map(
                call.order(),
                item -> new WindowPlanner.OrderKey(
                        binder.bind(item.expression()), item.descending(), item.nullsFirst()));
    }

    private Aggregate aggregation(
            AggregateFunction function, ExpressionBinder inner, boolean distinct, Expression filter) {
        if (function == AggregateFunction.COUNT && call.arguments().isEmpty()) {
            return new Aggregate(AggregateFunction.COUNT_ROWS, List.of(), false, filter);
        }
        if ((function == AggregateFunction.COUNT || function.arity() > 1)
                && distinct
                && call.arguments().size() > 1) {
            throw TenonException.unsupported(name + "(DISTINCT ...) of several columns");
        }
        if (call.arguments().size() != function.arity()) {
            throw misuse("takes " + BindErrors.count(function.arity(), "argument"));
        }
        List<Expression> arguments = name.equals("count_if")
                ? List.of(inner.condition(call.arguments().get(0)))
                : inner.bindAll(call.arguments());
        if (function == AggregateFunction.COUNT
                && !distinct
                && arguments.get(0) instanceof Literal literal
                && literal.value() != null) {
            return new Aggregate(AggregateFunction.COUNT_ROWS, List.of(), false, filter);
        }
        List<Expression> typed = arguments.stream()
                .map(argument -> TypedExpressions.cast(argument, function.parameterType(argument.type()), false))
                .toList();
        return new Aggregate(function, typed, distinct, filter);
    }

    private BoundCall valueFunction(ValueFunction function, ExpressionBinder inner) {
        int minArguments = function == ValueFunction.NTH_VALUE ? 2 : 1;
        int maxArguments = function.usesFrame() ? minArguments : 3;
        if (call.arguments().size() < minArguments
                || call.arguments().size() > maxArguments
                || call.distinct()
                || call.filter() != null) {
            throw misuse("takes " + (minArguments < maxArguments ? minArguments + " to " : "")
                    + BindErrors.count(maxArguments, "argument") + ", and no DISTINCT or FILTER");
        }
        List<Expression> given = inner.bindAll(call.arguments());
        Expression value = given.get(0);
        Expression number = given.size() > 1
                ? TypedExpressions.cast(given.get(1), Type.BIGINT, false)
                : new Literal(Type.BIGINT, 1L);
        Expression fallback = given.size() > 2 ? given.get(2) : Literal.nullOf(value.type());
        Type type = withDefault(value.type(), fallback.type());
        List<Expression> arguments = List.of(
                TypedExpressions.cast(value, type, false), number, TypedExpressions.cast(fallback, type, false));
        return new BoundCall.Value(function, List.copyOf(arguments.subList(0, maxArguments)), call.ignoreNulls());
    }

    /** The result type of {@code lag} and {@code lead}: that of the value, widened if it would round the default. */
    private static Type withDefault(Type value, Type fallback) {
        boolean mayRound = ExactRange.isExact(value)
                ? fallback.isFloatingPoint() || fallback.scale() > value.scale()
                : value.isDateOrTimestamp() && fallback.isTimestamp();
        return mayRound || value.equals(Type.NULL) ? TypedExpressions.commonType(value, fallback) : value;
    }

    private BoundCall ranking(RankingFunction function, ExpressionBinder inner) {
        int arity = function == RankingFunction.NTILE ? 1 : 0;
        if (call.arguments().size() != arity || call.star() || call.distinct() || call.filter() != null) {
            throw misuse("takes " + BindErrors.count(arity, "argument") + ", and no DISTINCT or FILTER");
        }
        List<Expression> arguments = inner.bindAll(call.arguments()).stream()
                .map(argument -> TypedExpressions.cast(argument, Type.BIGINT, false))
                .toList();
        return new BoundCall.Ranking(function, arguments);
    }

    private TenonException misuse(String problem) {
        return BindErrors.invalid(name + " " + problem, call.position());
    }
}
