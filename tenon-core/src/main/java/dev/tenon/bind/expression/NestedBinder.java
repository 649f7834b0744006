package dev.tenon.bind.expression;

import dev.tenon.bind.planner.BoundCall;
import dev.tenon.bind.planner.WindowPlanner;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.QueryOrder;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.LambdaFunction;
import dev.tenon.expression.Literal;
import dev.tenon.expression.NestedExpressions;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.HigherOrderFunction;
import dev.tenon.function.nested.ListSearchFunctions;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import dev.tenon.vector.NestedValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds the expressions on lists and structs that are more than a call: those with a lambda, a name, a query or UNNEST in them. */
final class NestedBinder {
    private static final Set<String> NAMES = Set.of(
            "unnest",
            "struct_pack",
            "struct_insert",
            "struct_update",
            "named_struct",
            "list_aggregate",
            "list_aggr",
            "array_aggregate",
            "element_at",
            "from_json",
            "json_transform");

    private final ExpressionBinder expressions;
    private final NameResolver resolver;

    NestedBinder(ExpressionBinder expressions) {
        this.expressions = expressions;
        this.resolver = expressions.resolver();
    }

    static boolean handles(String function) {
        return NAMES.contains(function) || HigherOrderFunction.named(function).isPresent();
    }

    Expression bind(SqlExpression.FunctionCall call) {
        List<SqlExpression> arguments = call.arguments();
        return switch (call.name().lowerCase()) {
            case "unnest" -> unnest(call);
            case "struct_pack" -> struct(null, arguments, call);
            case "struct_insert", "struct_update" ->
                struct(
                        expressions.bind(
                                requireArguments(call, 2, Integer.MAX_VALUE).get(0)),
                        arguments.subList(1, arguments.size()),
                        call);
            case "named_struct" -> namedStruct(call);
            case "element_at" -> {
                Expression container =
                        expressions.bind(requireArguments(call, 2, 2).get(0));
                yield container.type().isMap()
                        ? expressions.bind(new SqlExpression.FunctionCall("map_extract", arguments, call.position()))
                        : NestedExpressions.subscript(container, expressions.bind(arguments.get(1)));
            }
            case "from_json", "json_transform" ->
                TypedExpressions.cast(
                        TypedExpressions.cast(
                                expressions.bind(requireArguments(call, 2, 2).get(0)), Type.JSON, false),
                        JsonStructure.typeOf(text(arguments.get(1))),
                        true);
            case "list_aggregate", "list_aggr", "array_aggregate" ->
                expressions.bind(new SqlExpression.FunctionCall(
                        "list_" + text(requireArguments(call, 2, 3).get(1)),
                        Lists.concat(arguments.subList(0, 1), arguments.subList(2, arguments.size())),
                        call.position()));
            default -> higherOrder(HigherOrderFunction.named(call.name().text()).orElseThrow(), call);
        };
    }

    /** The value as a list. A map is the list of its entries. */
    static Expression asList(Expression value, String user) {
        Type type = value.type();
        if (type.isMap()) {
            return TypedExpressions.call("map_entries", List.of(value));
        } else if (type.equals(Type.NULL) || type.equals(Type.JSON)) {
            return TypedExpressions.cast(value, Type.list(type), false);
        } else if (!type.isList()) {
            throw new TenonException(ErrorCode.TYPE_MISMATCH, user + " takes a list, not " + type);
        }
        return value;
    }

    Expression slice(SqlExpression.Slice slice) {
        Expression step = slice.step() == null ? null : expressions.bind(slice.step());
        boolean backwards = step instanceof Literal literal && literal.value() instanceof Long number && number < 0;
        List<Expression> operands = new ArrayList<>(List.of(
                expressions.bind(slice.operand()),
                slice.from() == null ? new Literal(Type.BIGINT, backwards ? -1L : 1L) : expressions.bind(slice.from()),
                slice.to() == null ? new Literal(Type.BIGINT, backwards ? 1L : -1L) : expressions.bind(slice.to())));
        Optional.ofNullable(step).ifPresent(operands::add);
        return NestedExpressions.slice(operands);
    }

    /** The list of a query's one column, in the order of its ORDER BY. */
    Expression array(SqlExpression.ArraySubquery array) {
        LogicalPlan rows = expressions.singleColumn(array.subquery()).plan();
        Column value = rows.columns().get(0);
        List<SortKey> order = QueryOrder.of(rows);
        OrderedAggregateBinder.Bound list =
                OrderedAggregateBinder.list(value, Lists.map(order, WindowPlanner.OrderKey::of), false, Literal.TRUE);
        BoundCall.Aggregate collected = list.aggregation();
        Column column = resolver.context().columns().create("array", Type.BLOB);
        LogicalPlan aggregate = new LogicalAggregate(
                QueryOrder.exposingKeys(rows, order),
                List.of(),
                List.of(new AggregateCall(column, collected.function(), collected.arguments(), false, Literal.TRUE)));
        Expression found = list.finish()
                .apply(resolver.block().subqueries().addSingleJoin(aggregate).get(0));
        return TypedExpressions.call("coalesce", List.of(found, NestedExpressions.list(List.of())));
    }

    /** {@code value operator ANY (list)}, in three-valued logic. */
    Expression any(Operator operator, Expression value, Expression given) {
        Expression list = asList(given, "ANY");
        if (operator != Operator.EQUAL) {
            List<Column> parameters =
                    List.of(parameter("element", list.type().element()), parameter("position", Type.BIGINT));
            Expression test = TypedExpressions.compare(
                    operator, resolver.block().subqueries().hoistVolatile(value), parameters.get(0));
            return any(
                    Operator.EQUAL,
                    Literal.TRUE,
                    LambdaFunction.call(HigherOrderFunction.TRANSFORM, List.of(list), parameters, test));
        }
        if (list instanceof Literal constant && constant.value() != null) {
            List<Expression> candidates = new ArrayList<>();
            NestedValues.members(list.type(), constant.value())
                    .forEach(element -> candidates.add(new Literal(list.type().element(), element)));
            return candidates.isEmpty()
                    ? Literal.FALSE
                    : resolver.context().analysis().comparisons().in(value, candidates);
        }
        return TypedExpressions.call(ListSearchFunctions.ANY_EQUAL, List.of(list, value));
    }

    private Expression unnest(SqlExpression.FunctionCall call) {
        if (!resolver.clause().allowsUnnest()) {
            throw BindErrors.invalid(
                    "UNNEST is not allowed in " + resolver.clause().label() + "; write it in FROM, as a table",
                    call.position());
        }
        Expression value = expressions.bind(requireArguments(call, 1, 1).get(0));
        if (value.type().isStruct()) {
            throw BindErrors.invalid(
                    "UNNEST of a struct gives columns, so it must be a whole item of SELECT", call.position());
        }
        return resolver.block().unnests().add(asList(value, "UNNEST"));
    }

    /** A column that is passed without a name keeps its own. */
    private Expression struct(@Nullable Expression base, List<SqlExpression> added, SqlExpression.FunctionCall call) {
        List<String> names = new ArrayList<>();
        List<Expression> values = new ArrayList<>();
        if (added.isEmpty()
                || (base != null && (!base.type().isStruct() || base.type().isUnnamedStruct()))) {
            throw BindErrors.invalid(
                    call.name().lowerCase() + " takes " + (base == null ? "" : "a struct with names, and ")
                            + "at least one field",
                    call.position());
        }
        for (int index = 0; base != null && index < base.type().fields().size(); index++) {
            names.add(base.type().fields().get(index).name());
            values.add(NestedExpressions.field(ExpressionSizeLimit.bounded(base), index));
        }
        for (SqlExpression field : added) {
            if (field instanceof SqlExpression.NamedArgument named) {
                int place = base != null && call.name().matches("struct_update")
                        ? base.type().indexOf(named.name().text())
                        : -1;
                if (place >= 0) {
                    values.set(place, expressions.bind(named.value()));
                } else {
                    names.add(named.name().text());
                    values.add(expressions.bind(named.value()));
                }
            } else if (field instanceof SqlExpression.ColumnReference column) {
                names.add(column.column().text());
                values.add(expressions.bind(column));
            } else {
                throw BindErrors.invalid("A field needs a name, as in name := value", field.position());
            }
        }
        return NestedExpressions.struct(names, values);
    }

    private Expression namedStruct(SqlExpression.FunctionCall call) {
        List<SqlExpression> arguments = call.arguments();
        if (arguments.size() % 2 != 0) {
            throw BindErrors.invalid("named_struct takes a value after each name", call.position());
        }
        return struct(
                null,
                IntStream.range(0, arguments.size() / 2)
                        .<SqlExpression>mapToObj(field -> new SqlExpression.NamedArgument(
                                new Name(text(arguments.get(2 * field)), true, call.position()),
                                arguments.get(2 * field + 1)))
                        .toList(),
                call);
    }

    private Expression higherOrder(HigherOrderFunction function, SqlExpression.FunctionCall call) {
        boolean reduces = function == HigherOrderFunction.REDUCE;
        int least = reduces ? 2 : 1;
        if (!(requireArguments(call, 2, reduces ? 3 : 2).get(1) instanceof SqlExpression.Lambda lambda)
                || lambda.parameters().size() < least
                || lambda.parameters().size() > least + 1) {
            throw BindErrors.invalid(
                    function.sqlName() + " takes a list and a lambda, such as "
                            + (reduces ? "(total, x) -> total + x" : "x -> x > 0"),
                    call.position());
        }
        Expression list = asList(expressions.bind(call.arguments().get(0)), function.sqlName());
        List<Column> parameters =
                List.of(parameter("element", list.type().element()), parameter("position", Type.BIGINT));
        if (reduces) {
            return reduction(
                    lambda,
                    list,
                    parameters,
                    call.arguments().size() > 2
                            ? expressions.bind(call.arguments().get(2))
                            : null);
        }
        Expression body = body(lambda, parameters);
        return LambdaFunction.call(
                function,
                List.of(list),
                parameters,
                function == HigherOrderFunction.FILTER ? TypedExpressions.condition(body) : body);
    }

    /** The running value has a type that holds both its start and the result of a step. */
    private Expression reduction(
            SqlExpression.Lambda lambda, Expression list, List<Column> ofElement, @Nullable Expression start) {
        Type first = start == null ? list.type().element() : start.type();
        Type type = TypedExpressions.commonType(
                first,
                body(lambda, Lists.concat(List.of(parameter("total", first)), ofElement))
                        .type());
        Type widest = type.isDecimal() ? Type.decimal(Type.MAX_PRECISION, type.scale()) : type;
        List<Column> parameters = Lists.concat(List.of(parameter("total", widest)), ofElement);
        Expression body = body(lambda, parameters);
        if (body.type().scale() > widest.scale()) {
            throw BindErrors.invalid(
                    "Each step of this list_reduce adds decimal places; cast its result, or the list to DOUBLE[]",
                    lambda.position());
        }
        return LambdaFunction.call(
                HigherOrderFunction.REDUCE,
                start == null ? List.of(list) : List.of(list, TypedExpressions.cast(start, widest, false)),
                parameters,
                TypedExpressions.cast(body, widest, false));
    }

    private Expression body(SqlExpression.Lambda lambda, List<Column> parameters) {
        BindErrors.requireDistinct(lambda.parameters(), "Parameter");
        TenonException misplaced = BindErrors.unsupported(
                "A lambda's parameter in an aggregate, a window function, UNNEST or a subquery", lambda.position());
        Map<String, Function<NameResolver, Expression>> names = new HashMap<>();
        for (Name name : lambda.parameters()) {
            Column parameter = parameters.get(names.size());
            names.put(name.lowerCase(), user -> {
                if (user.clause() != resolver.clause() || !user.block().equals(resolver.block())) {
                    throw misplaced;
                }
                return parameter;
            });
        }
        Expression body = new ExpressionBinder(resolver.with(resolver.locals().with(names))).bind(lambda.body());
        for (Column column : Expressions.columnsOf(body)) {
            if (!parameters.contains(column)
                    && !Collections.disjoint(resolver.block().transitiveColumns(column), parameters)) {
                throw misplaced;
            }
        }
        return body;
    }

    private Column parameter(String name, Type type) {
        return resolver.context().columns().create(name, type);
    }

    private String text(SqlExpression argument) {
        if (expressions.bind(argument) instanceof Literal literal
                && literal.value() instanceof String text
                && !text.isEmpty()) {
            return text;
        }
        throw BindErrors.invalid("This argument must be a string constant that is not empty", argument.position());
    }

    private static List<SqlExpression> requireArguments(SqlExpression.FunctionCall call, int least, int most) {
        int count = call.arguments().size();
        if (count < least || count > most) {
            throw BindErrors.invalid(
                    call.name().lowerCase() + " takes "
                            + (least == most ? "" : count < least ? "at least " : "at most ")
                            + BindErrors.count(count < least ? least : most, "argument"),
                    call.position());
        }
        return call.arguments();
    }
}
