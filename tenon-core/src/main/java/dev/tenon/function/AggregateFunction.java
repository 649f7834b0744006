package dev.tenon.function;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The aggregate functions and their types. */
public enum AggregateFunction {
    /** {@code count(*)}. */
    COUNT_ROWS,
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX,
    /** Some value that is not NULL, if there is one. */
    ANY_VALUE,
    BOOL_AND,
    BOOL_OR;

    private static final Map<String, AggregateFunction> BY_NAME = Map.ofEntries(
            Map.entry("count", COUNT),
            Map.entry("sum", SUM),
            Map.entry("count_if", SUM),
            Map.entry("avg", AVG),
            Map.entry("mean", AVG),
            Map.entry("min", MIN),
            Map.entry("max", MAX),
            Map.entry("any_value", ANY_VALUE),
            Map.entry("bool_and", BOOL_AND),
            Map.entry("every", BOOL_AND),
            Map.entry("bool_or", BOOL_OR));

    public static Optional<AggregateFunction> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name.toLowerCase(Locale.ROOT)));
    }

    public static List<String> names() {
        return BY_NAME.keySet().stream().sorted().toList();
    }

    public String sqlName() {
        return this == COUNT_ROWS ? "count" : name().toLowerCase(Locale.ROOT);
    }

    /** The type to which an argument is cast. An argument that the function cannot take is an error. */
    public Type parameterType(Type argument) {
        boolean untyped = argument.equals(Type.NULL);
        return switch (this) {
            case SUM, AVG -> {
                require(untyped || argument.isNumeric() || argument.equals(Type.BOOLEAN), "a number", argument);
                yield argument.isNumeric() ? argument : Type.INTEGER;
            }
            case BOOL_AND, BOOL_OR -> {
                require(untyped || argument.equals(Type.BOOLEAN), "a boolean", argument);
                yield Type.BOOLEAN;
            }
            default -> argument;
        };
    }

    /** The result's type, given arguments of the {@linkplain #parameterType parameter type}. */
    public Type resultType(List<Type> parameters) {
        return switch (this) {
            case COUNT_ROWS, COUNT -> Type.BIGINT;
            case SUM -> sumType(parameters.get(0));
            case AVG -> Type.DOUBLE;
            default -> parameters.get(0);
        };
    }

    private static Type sumType(Type addend) {
        if (addend.isDecimal()) {
            return Type.decimal(Type.MAX_PRECISION, addend.scale());
        }
        return addend.isInteger() ? Type.HUGEINT : Type.DOUBLE;
    }

    private void require(boolean accepted, String expected, Type argument) {
        if (!accepted) {
            throw new TenonException(ErrorCode.TYPE_MISMATCH, sqlName() + " takes " + expected + ", not " + argument);
        }
    }
}
