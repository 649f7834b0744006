package dev.tenon.execute.aggregate;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.arithmetic.PartialSumArithmetic;
import dev.tenon.function.scalar.SortKeyEncoding;
import dev.tenon.plan.AggregateCall;
import dev.tenon.type.Int128;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Decomposes aggregate calls into a few kinds of {@link Accumulator}, and shares the accumulators that calls have in
 * common:
 *
 * <pre>sum(x), avg(x), count(*)   =>   SUM x, ROWS, NULLS x</pre>
 *
 * A FILTER becomes part of the argument, which is NULL for the rows that it rejects.
 */
public final class AggregateLayout {
    private static final BigInteger DECIMAL_LIMIT = BigInteger.TEN.pow(Type.MAX_PRECISION);

    private final List<Expression> arguments = new ArrayList<>();
    private final List<Part> parts = new ArrayList<>();
    private final List<Finisher> finishers;

    private enum Kind {
        ROWS,
        NULLS,
        SUM,
        PARTIAL_SUM,
        LEAST,
        GREATEST,
        MOMENTS,
        PAIR_MOMENTS,
        COLLECTED
    }

    /** {@code positions} are those of its arguments in {@link #arguments}. */
    private record Part(Kind kind, List<Integer> positions) {
        int argument() {
            return positions.get(0);
        }
    }

    private interface Finisher {
        Vector finish(Batch states, Scratch scratch);
    }

    public AggregateLayout(List<AggregateCall> calls) {
        List<Finisher> planned = new ArrayList<>();
        for (AggregateCall call : calls) {
            planned.add(plan(call));
        }
        finishers = List.copyOf(planned);
    }

    /** The expressions whose values {@link Accumulators#add} takes. */
    public List<Expression> arguments() {
        return List.copyOf(arguments);
    }

    List<Type> stateTypes() {
        return parts.stream().map(this::stateType).toList();
    }

    boolean hasFixedWidthStates() {
        return stateTypes().stream().noneMatch(type -> type.storage() == Storage.BYTES);
    }

    public Accumulators newAccumulators() {
        return new Accumulators(
                parts.stream().map(this::newAccumulator).toList(),
                parts.stream()
                        .map(part -> part.positions().stream()
                                .mapToInt(Integer::intValue)
                                .toArray())
                        .toArray(int[][]::new));
    }

    /** The calls' results, given the accumulators' states. */
    public Batch finish(Batch states, Scratch scratch) {
        return Batch.of(
                states.size(),
                finishers.stream()
                        .map(finisher -> finisher.finish(states, scratch))
                        .toList());
    }

    private Finisher plan(AggregateCall call) {
        List<Expression> values = call.filteredArguments();
        Expression argument = values.get(0);
        return switch (call.function()) {
            case COUNT_ROWS, COUNT -> count(argument);
            case SUM -> sum(argument);
            case PARTIAL_SUM -> state(part(Kind.PARTIAL_SUM, argument));
            case AVG -> average(argument, count(argument));
            case MERGED_AVG -> average(argument, sum(values.get(1)));
            case MOMENTS -> state(part(values.size() == 2 ? Kind.PAIR_MOMENTS : Kind.MOMENTS, values));
            case STDDEV_SAMP, STDDEV_POP, VAR_SAMP, VAR_POP, COVAR_SAMP, COVAR_POP, CORR ->
                statistic(call.function(), values);
            case MIN, BOOL_AND, ANY_VALUE -> extreme(Kind.LEAST, argument);
            case MAX, BOOL_OR -> extreme(Kind.GREATEST, argument);
            case COLLECT -> state(part(Kind.COLLECTED, argument));
            case STRING_AGG, QUANTILE_CONT, QUANTILE_DISC ->
                collected(new ValueListResults(call), part(Kind.COLLECTED, argument));
        };
    }

    private static Finisher state(int part) {
        return (states, scratch) -> states.column(part);
    }

    /** Packed values are in SQL's order unless equal ones may differ. Those are compared by a sort key. */
    private Finisher extreme(Kind kind, Expression argument) {
        Type type = argument.type();
        if (!type.isNested() || Keys.equalValuesAreIdentical(type)) {
            return state(part(kind, argument));
        }
        Literal ascending = new Literal(Type.VARCHAR, String.valueOf(SortKeyEncoding.direction(false, false)));
        int part = part(kind, TypedExpressions.call(SortKeyEncoding.ENTRY, List.of(argument, ascending, argument)));
        return (states, scratch) -> SortKeyEncoding.values(type, BytesVector.of(states.column(part), scratch), scratch);
    }

    private static Finisher collected(ValueListResults results, int part) {
        return (states, scratch) -> results.of(states.column(part), scratch);
    }

    private Finisher count(Expression argument) {
        int rows = indexIn(parts, new Part(Kind.ROWS, List.of()));
        if (argument instanceof Literal literal && literal.value() != null) {
            return state(rows);
        }
        int nulls = part(Kind.NULLS, argument);
        return (states, scratch) -> {
            long[] rowCounts = ((LongVector) states.column(rows)).values();
            long[] nullCounts = ((LongVector) states.column(nulls)).values();
            long[] counts = scratch.longs(states.size());
            for (int group = 0; group < states.size(); group++) {
                counts[group] = rowCounts[group] - nullCounts[group];
            }
            return new LongVector(states.size(), counts, null);
        };
    }

    private Finisher sum(Expression argument) {
        int part = part(Kind.SUM, argument);
        return (states, scratch) -> {
            if (argument.type().isDecimal() && states.column(part) instanceof WideVector sums) {
                checkDigits(sums);
            }
            return states.column(part);
        };
    }

    private Finisher statistic(AggregateFunction function, List<Expression> values) {
        int part = part(function.arity() == 2 ? Kind.PAIR_MOMENTS : Kind.MOMENTS, values);
        return (states, scratch) -> Moments.finish(function, states.column(part), scratch);
    }

    private Finisher average(Expression argument, Finisher count) {
        int part = part(Kind.SUM, argument);
        double unit = Math.pow(10, argument.type().scale());
        return (states, scratch) -> {
            Vector sums = states.column(part);
            Vector counts = count.finish(states, scratch);
            double[] averages = scratch.doubles(states.size());
            for (int group = 0; group < states.size(); group++) {
                averages[group] = PartialSumArithmetic.average(sums, counts, group, unit);
            }
            return new DoubleVector(states.size(), averages, sums.nulls());
        };
    }

    private int part(Kind kind, Expression argument) {
        return part(kind, List.of(argument));
    }

    private int part(Kind kind, List<Expression> values) {
        List<Integer> positions = new ArrayList<>();
        values.forEach(value -> positions.add(indexIn(arguments, value)));
        return indexIn(parts, new Part(kind, positions));
    }

    private Type stateType(Part part) {
        return switch (part.kind()) {
            case ROWS, NULLS -> Type.BIGINT;
            case MOMENTS, PAIR_MOMENTS, COLLECTED -> Type.BLOB;
            case SUM, PARTIAL_SUM ->
                AggregateFunction.SUM.resultType(
                        List.of(arguments.get(part.argument()).type()));
            case LEAST, GREATEST -> arguments.get(part.argument()).type();
        };
    }

    private Accumulator newAccumulator(Part part) {
        if (part.kind() == Kind.ROWS || part.kind() == Kind.NULLS) {
            return new CountAccumulator(part.kind() == Kind.NULLS);
        }
        if (part.kind() == Kind.MOMENTS || part.kind() == Kind.PAIR_MOMENTS) {
            return new Moments(part.kind() == Kind.PAIR_MOMENTS);
        }
        Type type = arguments.get(part.argument()).type();
        if (part.kind() == Kind.COLLECTED) {
            return new ValueListAccumulator(type);
        }
        if (part.kind() == Kind.SUM || part.kind() == Kind.PARTIAL_SUM) {
            return type.isFloatingPoint() ? new DoubleSum() : new ExactSum(part.kind() == Kind.PARTIAL_SUM);
        }
        boolean greatest = part.kind() == Kind.GREATEST;
        return switch (type.storage()) {
            case LONG, DOUBLE -> new LongMinMax(type, greatest);
            case WIDE -> new WideMinMax(type, greatest);
            case BYTES -> new BytesMinMax(greatest);
        };
    }

    private static void checkDigits(WideVector sums) {
        for (int row = 0; row < sums.size(); row++) {
            if (Int128.toBigInteger(sums.high()[row], sums.low()[row]).abs().compareTo(DECIMAL_LIMIT) >= 0) {
                throw PartialSumArithmetic.sumOverflow();
            }
        }
    }

    /** The element's position in the list, to which it is appended if absent. */
    private static <T> int indexIn(List<T> list, T element) {
        if (!list.contains(element)) {
            list.add(element);
        }
        return list.indexOf(element);
    }
}
