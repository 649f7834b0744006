package dev.tenon.expression;

import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.INTEGER;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.function.Operand;
import dev.tenon.function.ResolvedFunction;
import dev.tenon.function.ScalarFunction;
import dev.tenon.function.UserFunction;
import dev.tenon.function.cast.Casts;
import dev.tenon.function.cast.Coercions;
import dev.tenon.function.cast.ComparisonTypes;
import dev.tenon.function.cast.Uuids;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds well-typed expressions, inserting SQL's implicit casts. A string or integer literal is coerced to the other
 * operand's type, so that a column compared with a literal needs no cast. Errors carry no source position; the binder
 * adds it.
 */
public final class TypedExpressions {
    private TypedExpressions() {}

    /** A built-in scalar function or operator, for calls that the engine itself writes. */
    public static Expression call(String name, List<Expression> arguments) {
        return call(FunctionRegistry.BUILT_IN.scalar(name), arguments);
    }

    public static Expression call(FunctionDefinition function, List<Expression> arguments) {
        return switch (function.name()) {
            case "coalesce" -> coalesce(requireArity(function, arguments, Math.max(1, arguments.size())));
            case "ifnull" -> coalesce(requireArity(function, arguments, 2));
            case "if" -> ifElse(requireArity(function, arguments, 3));
            case "nvl2" ->
                ifElse(List.of(
                        new IsNull(requireArity(function, arguments, 3).get(0)), arguments.get(2), arguments.get(1)));
            case "isnull" -> new IsNull(requireArity(function, arguments, 1).get(0));
            case "typeof" -> typeOf(requireArity(function, arguments, 1).get(0));
            case "date" -> cast(requireArity(function, arguments, 1).get(0), DATE, false);
            default -> resolve(function, arguments);
        };
    }

    public static Expression compare(Comparison.Operator operator, Expression left, Expression right) {
        List<Expression> operands = comparable(List.of(left, right));
        return CastUnwrapper.unwrap(new Comparison(operator, operands.get(0), operands.get(1)));
    }

    /**
     * Coerces the values to their comparison type. Text that is compared with a UUID is normalized to the UUID
     * spelling.
     */
    private static List<Expression> comparable(List<Expression> values) {
        Type common = ComparisonTypes.of(operandsOf(values));
        boolean hasRounded =
                values.stream().anyMatch(value -> value instanceof Literal number && number.isRoundedNumber());
        Type type = hasRounded && common.isNumeric() ? Type.DECFLOAT : common;
        boolean comparesWithUuid = type.equals(VARCHAR)
                && values.stream().anyMatch(value -> value.type().equals(Type.UUID));
        return values.stream()
                .map(value ->
                        comparesWithUuid && value.type().equals(VARCHAR) ? normalizedUuid(value) : coerce(value, type))
                .toList();
    }

    /**
     * Casts a column of one input of a set operation that compares rows to the result type. A number that the cast
     * would round is an error, since it could then equal a different number.
     */
    public static Expression castToCompare(Expression value, Type type, boolean comparesWithUuid) {
        if (comparesWithUuid && value.type().equals(VARCHAR)) {
            return normalizedUuid(value);
        }
        boolean mayRound =
                type.isFloatingPoint() && !comparisonType(value.type(), type).equals(type);
        return cast(mayRound ? cast(value, Type.DECFLOAT, false) : value, type, false);
    }

    private static Expression normalizedUuid(Expression text) {
        return ConstantFolder.foldIfContextFree(call(Uuids.NORMALIZE, List.of(text)));
    }

    /**
     * Calls a user function. Arguments are coerced as for any function, and also between integer types if the value
     * fits.
     */
    public static Expression call(UserFunction function, List<Expression> arguments) {
        List<Type> parameters = function.parameters();
        List<Operand> operands = operandsOf(arguments);
        if (arguments.size() != parameters.size()
                || !IntStream.range(0, arguments.size())
                        .allMatch(index ->
                                Coercions.isImplicitForUserFunction(operands.get(index), parameters.get(index)))) {
            throw new TenonException(
                    ErrorCode.TYPE_MISMATCH,
                    "%s takes %s, not %s"
                            .formatted(
                                    function.name(),
                                    parameters,
                                    arguments.stream().map(Expression::type).toList()));
        }
        return typedCall(function, parameters, arguments);
    }

    /** An {@link InList} of the constant candidates, OR an equality with each other one. */
    public static Expression in(Expression value, List<Expression> candidates) {
        Map<Boolean, List<Expression>> byDouble = candidates.stream()
                .collect(Collectors.partitioningBy(candidate -> candidate.type().equals(Type.DOUBLE)));
        if (value.type().equals(Type.FLOAT) && byDouble.values().stream().noneMatch(List::isEmpty)) {
            // As a DOUBLE, the FLOAT 0.1 would no longer equal the decimal.
            return Expressions.or(
                    byDouble.values().stream().map(some -> in(value, some)).toList());
        }
        List<Expression> operands =
                comparable(Stream.concat(Stream.of(value), candidates.stream()).toList());
        Expression input = operands.get(0);
        Set<Literal> constants = new LinkedHashSet<>();
        List<Expression> disjuncts = new ArrayList<>();
        for (Expression candidate : operands.subList(1, operands.size())) {
            if (candidate instanceof Literal constant) {
                constants.add(constant);
            } else {
                disjuncts.add(new Comparison(Comparison.Operator.EQUAL, input, candidate));
            }
        }
        if (!constants.isEmpty()) {
            disjuncts.add(0, CastUnwrapper.unwrap(new InList(input, List.copyOf(constants))));
        }
        return Expressions.or(disjuncts);
    }

    public static Expression caseOf(List<Case.When> branches, Expression otherwise) {
        Type type = Coercions.commonType(
                operandsOf(Stream.concat(branches.stream().map(Case.When::result), Stream.of(otherwise))
                        .toList()));
        List<Case.When> typed = branches.stream()
                .map(when -> new Case.When(condition(when.condition()), coerce(when.result(), type)))
                .toList();
        return new Case(typed, coerce(otherwise, type));
    }

    /** An explicit cast. With {@code orNull}, a value that does not convert gives NULL. */
    public static Expression cast(Expression value, Type type, boolean orNull) {
        Expression input = value instanceof Literal parameter ? parameter.formFor(type) : value;
        // Without its cast, the literal in "small * CAST(1000 AS INTEGER)" would become a SMALLINT.
        boolean pinsLiteral = input instanceof Literal literal && literal.value() != null && type.equals(INTEGER);
        if (input.type().equals(type) && !pinsLiteral) {
            return input;
        }
        Casts.requireExists(input.type(), type);
        return input.type().equals(Type.NULL) && input instanceof Literal
                ? Literal.nullOf(type)
                : new Cast(input, type, orNull);
    }

    /** The expression as a BOOLEAN. A number is true unless it is zero. */
    public static Expression condition(Expression expression) {
        if (!Casts.exists(expression.type(), BOOLEAN)) {
            throw new TenonException(
                    ErrorCode.TYPE_MISMATCH, "A condition must be a BOOLEAN, not " + expression.type());
        }
        return expression.type().equals(BOOLEAN) ? expression : coerce(expression, BOOLEAN);
    }

    /** The type of one column that holds values of both, as for UNION and VALUES. */
    public static Type commonType(Type left, Type right) {
        return Coercions.commonType(List.of(Operand.of(left), Operand.of(right)));
    }

    /** See {@link Coercions#widenedFor}. */
    public static Type widenedFor(String text, Type type) {
        return Coercions.widenedFor(text, type);
    }

    /** The type in which values of the two are compared. */
    public static Type comparisonType(Type left, Type right) {
        return ComparisonTypes.of(List.of(Operand.of(left), Operand.of(right)));
    }

    private static Expression resolve(FunctionDefinition definition, List<Expression> arguments) {
        ResolvedFunction function = definition.resolve(operandsOf(arguments));
        Call call = typedCall(function, function.signature().parameters(), arguments);
        if (!function.name().equals("-") || arguments.size() != 1 || !(arguments.get(0) instanceof Literal number)) {
            return call;
        }
        Expression negative = ConstantFolder.foldIfContextFree(call);
        return number.isRoundedNumber() && negative instanceof Literal rounded
                ? rounded.roundedFrom(number.unrounded().negate())
                : negative;
    }

    private static Expression coalesce(List<Expression> choices) {
        Type type = Coercions.commonType(operandsOf(choices));
        List<Expression> typed =
                choices.stream().map(choice -> coerce(choice, type)).toList();
        return typed.size() == 1 ? typed.get(0) : new Coalesce(typed);
    }

    private static Expression ifElse(List<Expression> arguments) {
        return caseOf(List.of(new Case.When(arguments.get(0), arguments.get(1))), arguments.get(2));
    }

    private static Expression typeOf(Expression value) {
        return new Literal(
                VARCHAR,
                value.type().equals(Type.NULL) ? "\"NULL\"" : value.type().toString());
    }

    private static List<Expression> requireArity(FunctionDefinition function, List<Expression> arguments, int count) {
        if (arguments.size() != count) {
            throw function.mismatch(operandsOf(arguments));
        }
        return arguments;
    }

    /** Builds a call, with each argument coerced to its parameter's type. */
    private static Call typedCall(ScalarFunction function, List<Type> parameters, List<Expression> arguments) {
        return new Call(
                function,
                IntStream.range(0, arguments.size())
                        .mapToObj(index -> coerce(arguments.get(index), parameters.get(index)))
                        .toList());
    }

    /** An implicit cast, which is folded at once for a constant if possible. */
    private static Expression coerce(Expression expression, Type type) {
        Expression typed = expression.type().equals(type) ? expression : cast(expression, type, false);
        return typed instanceof Cast ? ConstantFolder.foldIfContextFree(typed) : typed;
    }

    private static List<Operand> operandsOf(List<Expression> expressions) {
        return expressions.stream().map(TypedExpressions::operandOf).toList();
    }

    private static Operand operandOf(Expression expression) {
        Expression folded = expression instanceof Cast ? ConstantFolder.foldIfContextFree(expression) : expression;
        Object constant = folded instanceof Literal literal ? literal.value() : null;
        return new Operand(expression.type(), constant, expression instanceof Literal);
    }
}
