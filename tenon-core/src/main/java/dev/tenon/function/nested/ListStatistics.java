package dev.tenon.function.nested;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DOUBLE;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.ListBuilder;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The aggregates over the elements of one list. They pass over NULLs, and give NULL if no element is left. */
public final class ListStatistics {
    private static final Type DOUBLES = Type.list(DOUBLE);
    /** A statistic of at least one number, which may reorder them. It is empty where it is undefined. */
    private interface Statistic {
        OptionalDouble of(double[] values, int count);
    }

    private ListStatistics() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define("list_sum(list)", "`sum` of the elements.")
                        .alias("array_sum")
                        .generic(ListStatistics::exactSum, site -> arguments -> exactSums(site, arguments))
                        .specialized(
                                Signature.of(DOUBLE, DOUBLES),
                                site -> kernel(site, (values, count) -> OptionalDouble.of(sum(values, count)))),
                statistic("avg", (values, count) -> OptionalDouble.of(sum(values, count) / count))
                        .alias("list_mean", "array_avg"),
                statistic(
                        "product",
                        (values, count) -> Arrays.stream(values, 0, count).reduce((a, b) -> a * b)),
                statistic("median", (values, count) -> OptionalDouble.of(median(values, count))),
                statistic("mad", ListStatistics::medianDeviation),
                statistic("var_samp", (values, count) -> variance(values, count, count - 1)),
                statistic("var_pop", (values, count) -> variance(values, count, count)),
                statistic(
                                "stddev_samp",
                                (values, count) -> variance(values, count, count - 1).stream()
                                        .map(Math::sqrt)
                                        .findAny())
                        .alias("list_stddev"),
                statistic(
                        "stddev_pop",
                        (values, count) -> variance(values, count, count).stream()
                                .map(Math::sqrt)
                                .findAny()),
                statistic("skewness", ListStatistics::skewness),
                statistic("kurtosis", ListStatistics::kurtosis),
                define("list_histogram(list)", "A map from each element to how often it occurs.")
                        .generic(ListSignatures.onList(list -> Type.map(list.element(), BIGINT)), site -> {
                            Kernel sort = ListSearchFunctions.sort(site);
                            return arguments -> histograms(
                                    site.result(),
                                    ListVector.of(site.parameter(0), sort.apply(arguments), arguments.scratch()),
                                    arguments.scratch());
                        }));
    }

    private static FunctionDefinition statistic(String name, Statistic statistic) {
        return define("list_" + name + "(list)", "`" + name + "` of the elements, a `DOUBLE`.")
                .specialized(Signature.of(DOUBLE, DOUBLES), site -> kernel(site, statistic));
    }

    private static Kernel kernel(CallSite site, Statistic statistic) {
        return arguments -> {
            ListVector lists = ListSignatures.lists(site, arguments, 0);
            DoubleVector elements = (DoubleVector) lists.elements();
            double[] values = arguments.scratch().doubles(elements.size());
            double[] results = arguments.newDoubles();
            boolean[] nulls = arguments.scratch().booleans(lists.size());
            for (int row = 0; row < lists.size(); row++) {
                int count = 0;
                for (int position = lists.starts()[row]; position < lists.end(row); position++) {
                    if (!elements.isNull(position)) {
                        values[count++] = elements.values()[position];
                    }
                }
                OptionalDouble result = count == 0 ? OptionalDouble.empty() : statistic.of(values, count);
                nulls[row] = result.isEmpty();
                results[row] = result.orElse(0);
            }
            return new DoubleVector(lists.size(), results, nulls);
        };
    }

    private static double sum(double[] values, int count) {
        double sum = 0;
        for (int index = 0; index < count; index++) {
            sum += values[index];
        }
        return sum;
    }

    private static double median(double[] values, int count) {
        Arrays.sort(values, 0, count);
        return count % 2 == 1 ? values[count / 2] : values[count / 2 - 1] / 2 + values[count / 2] / 2;
    }

    private static OptionalDouble medianDeviation(double[] values, int count) {
        double median = median(values, count);
        for (int index = 0; index < count; index++) {
            values[index] = Math.abs(values[index] - median);
        }
        return OptionalDouble.of(median(values, count));
    }
    /** The mean of a power of the deviations. They are taken from the first value, so that equal values have none. */
    private static double moment(double[] values, int count, int power) {
        double shift = 0;
        for (int index = 0; index < count; index++) {
            shift += values[index] - values[0];
        }
        double total = 0;
        for (int index = 0; index < count; index++) {
            total += Math.pow(values[index] - values[0] - shift / count, power);
        }
        return total / count;
    }

    private static OptionalDouble variance(double[] values, int count, int degreesOfFreedom) {
        return degreesOfFreedom == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(moment(values, count, 2) * count / degreesOfFreedom);
    }

    private static OptionalDouble skewness(double[] values, int count) {
        double n = count;
        double variance = moment(values, count, 2);
        return count < 3 || variance == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(
                        Math.sqrt(n * (n - 1)) / (n - 2) * moment(values, count, 3) / Math.pow(variance, 1.5));
    }

    private static OptionalDouble kurtosis(double[] values, int count) {
        double n = count;
        double variance = moment(values, count, 2);
        return count < 4 || variance == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of((n - 1)
                        * ((n + 1) * moment(values, count, 4) / (variance * variance) - 3 * (n - 1))
                        / ((n - 2) * (n - 3)));
    }

    private static @Nullable Signature exactSum(List<Operand> operands) {
        Type list = operands.size() == 1 ? ListSignatures.listType(operands.get(0)) : null;
        if (list == null || !ExactRange.isExact(list.element())) {
            return null;
        }
        Type sum = AggregateFunction.SUM.resultType(List.of(list.element()));
        return Signature.of(sum, Type.list(sum)).failing();
    }

    private static Vector exactSums(CallSite site, Arguments arguments) {
        ListVector lists = ListSignatures.lists(site, arguments, 0);
        WideVector elements = WideVector.of(lists.elements(), arguments.scratch());
        ExactRange range = ExactRange.of(site.result());
        long[] highs = arguments.newLongs();
        long[] lows = arguments.newLongs();
        boolean[] nulls = arguments.scratch().booleans(lists.size());
        for (int row = 0; row < lists.size(); row++) {
            long high = 0;
            long low = 0;
            nulls[row] = true;
            for (int position = lists.starts()[row]; position < lists.end(row); position++) {
                if (!elements.isNull(position)) {
                    long addend = elements.high()[position];
                    low += elements.low()[position];
                    long sum = high + addend + (Long.compareUnsigned(low, elements.low()[position]) < 0 ? 1 : 0);
                    if (((high ^ sum) & (addend ^ sum)) < 0 || !range.contains(sum, low)) {
                        throw new TenonException(
                                ErrorCode.OUT_OF_RANGE, "The sum of a list is out of range for " + site.result());
                    }
                    high = sum;
                    nulls[row] = false;
                }
            }
            highs[row] = high;
            lows[row] = low;
        }
        return new WideVector(lists.size(), highs, lows, nulls);
    }

    private static Vector histograms(Type type, ListVector sorted, Scratch scratch) {
        Vector keys = Keys.comparable(sorted.type().element(), sorted.elements(), scratch);
        ListBuilder distinct = new ListBuilder(sorted.size(), scratch);
        long[] counts = scratch.longs(Capacity.checked(sorted.totalLength()));
        boolean[] nulls = scratch.booleans(sorted.size());
        int entries = 0;
        for (int row = 0; row < sorted.size(); row++) {
            int first = sorted.starts()[row];
            nulls[row] = sorted.length(row) == 0 || keys.isNull(first);
            for (int position = first; position < sorted.end(row) && !keys.isNull(position); position++) {
                if (position == first || Keys.compare(keys, position - 1, keys, position) != 0) {
                    distinct.add(position);
                    counts[entries++] = 0;
                }
                counts[entries - 1]++;
            }
            distinct.endRow();
        }
        ListVector lists = distinct.build(sorted.type(), sorted.elements(), nulls);
        return lists.withElements(
                type,
                new StructVector(
                        type.element(),
                        entries,
                        List.of(lists.elements(), new LongVector(entries, counts, null)),
                        null));
    }
}
