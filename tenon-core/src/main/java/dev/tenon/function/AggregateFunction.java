package dev.tenon.function;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.scalar.SortKeyEncoding;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The aggregate functions that plans use, with their argument and result types. */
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
    BOOL_OR,
    STDDEV_SAMP,
    STDDEV_POP,
    VAR_SAMP,
    VAR_POP,
    COVAR_SAMP,
    COVAR_POP,
    CORR,
    /**
     * Internal: the partial state of the statistical functions, as a BLOB. Each of those also accepts such states in
     * place of its arguments, and then merges them. So does this one, given the state of a pair as both its arguments.
     */
    MOMENTS,
    /**
     * Internal: SUM of exact numbers, where an overflow gives a marker instead of an error, and a marker among the addends
     * gives a marker.
     */
    PARTIAL_SUM,
    /** Internal: the final average from partial sums and counts. */
    MERGED_AVG,
    /**
     * Internal: concatenates all values into a BLOB, strings unchanged and numbers as their canonical longs. It is the
     * partial state of the functions below, which also accept it as their first argument. Their other arguments are
     * literals.
     */
    COLLECT,
    /** Takes {@link SortKeyEncoding} of strings or blobs, and a separator of the same type. */
    STRING_AGG,
    /**
     * Takes values that fit one {@code long}, or else {@link SortKeyEncoding}; the fraction as a DOUBLE, negative to count from the greatest; and a NULL of the
     * values' type.
     */
    QUANTILE_CONT,
    /** Its arguments are those of {@link #QUANTILE_CONT}. */
    QUANTILE_DISC;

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
            Map.entry("bool_or", BOOL_OR),
            Map.entry("stddev", STDDEV_SAMP),
            Map.entry("stddev_samp", STDDEV_SAMP),
            Map.entry("stddev_pop", STDDEV_POP),
            Map.entry("variance", VAR_SAMP),
            Map.entry("var_samp", VAR_SAMP),
            Map.entry("var_pop", VAR_POP),
            Map.entry("covar_samp", COVAR_SAMP),
            Map.entry("covar_pop", COVAR_POP),
            Map.entry("corr", CORR));

    public static Optional<AggregateFunction> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name.toLowerCase(Locale.ROOT)));
    }

    public static List<String> names() {
        return BY_NAME.keySet().stream().sorted().toList();
    }

    public String sqlName() {
        return switch (this) {
            case COUNT_ROWS -> "count";
            case PARTIAL_SUM -> "sum";
            default -> name().toLowerCase(Locale.ROOT);
        };
    }

    /** The number of arguments in SQL. */
    public int arity() {
        return this == COVAR_SAMP || this == COVAR_POP || this == CORR ? 2 : 1;
    }

    public boolean isStatistical() {
        return switch (this) {
            case STDDEV_SAMP, STDDEV_POP, VAR_SAMP, VAR_POP, COVAR_SAMP, COVAR_POP, CORR -> true;
            default -> false;
        };
    }

    /** Whether the function is holistic: its state holds every input value. */
    public boolean isHolistic() {
        return this == COLLECT || this == STRING_AGG || this == QUANTILE_CONT || this == QUANTILE_DISC;
    }

    /** Whether the function is insensitive to duplicates, so that DISTINCT changes nothing. */
    public boolean ignoresDuplicates() {
        return switch (this) {
            case MIN, MAX, ANY_VALUE, BOOL_AND, BOOL_OR -> true;
            default -> false;
        };
    }

    /** The type to which an argument is cast. An argument that the function cannot take is an error. */
    public Type parameterType(Type argument) {
        boolean untyped = argument.equals(Type.NULL);
        if (isStatistical()) {
            require(untyped || argument.isNumeric(), "a number", argument);
            return Type.DOUBLE;
        }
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
            case SUM, PARTIAL_SUM -> sumType(parameters.get(0));
            case AVG, MERGED_AVG -> Type.DOUBLE;
            case MOMENTS, COLLECT -> Type.BLOB;
            case STRING_AGG -> parameters.get(1);
            case QUANTILE_CONT, QUANTILE_DISC -> parameters.get(2);
            case STDDEV_SAMP, STDDEV_POP, VAR_SAMP, VAR_POP, COVAR_SAMP, COVAR_POP, CORR -> Type.DOUBLE;
            case MIN, MAX, ANY_VALUE, BOOL_AND, BOOL_OR -> parameters.get(0);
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
