package dev.tenon.execute.aggregate;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Literal;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.scalar.SortKeyEncoding;
import dev.tenon.plan.AggregateCall;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import dev.tenon.vector.Vectors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Computes {@code string_agg} or a quantile from the value lists of {@link ValueListAccumulator}, by sorting each list. */
final class ValueListResults {
    private final AggregateFunction function;
    private final Type type;
    private final Object parameter;

    ValueListResults(AggregateCall call) {
        this.function = call.function();
        this.type = call.column().type();
        this.parameter = requireNonNull(((Literal) call.arguments().get(1)).value());
    }

    Vector of(Vector states, Scratch scratch) {
        BytesVector lists = BytesVector.of(states, scratch);
        if (function == AggregateFunction.STRING_AGG) {
            return joined(lists, scratch);
        }
        VectorBuilder results = VectorBuilder.of(type, lists.size());
        for (int group = 0; group < lists.size(); group++) {
            if (lists.isNull(group)) {
                results.add(null);
            } else {
                results.add(quantile(sorted(lists, group)));
            }
        }
        return results.build();
    }

    private Vector sorted(BytesVector lists, int group) {
        if (type.storage() == Storage.BYTES || type.storage() == Storage.WIDE) {
            return SortKeyEncoding.values(type, SortKeyEncoding.sorted(lists, group), Scratch.HEAP);
        }
        long[] words = new long[lists.length(group) / Long.BYTES];
        Arrays.setAll(words, index -> Bytes.getLong(lists.data(), lists.starts()[group] + index * Long.BYTES));
        Arrays.sort(words);
        return Keys.fromCanonical(type, new LongVector(words.length, words, null), Scratch.HEAP);
    }

    /** The results are sized first and written once, since one of them may take much of the memory. */
    private Vector joined(BytesVector lists, Scratch scratch) {
        byte[] separator = Values.toBytes(parameter);
        BytesVector[] sorted = new BytesVector[lists.size()];
        long length = 0;
        for (int group = 0; group < sorted.length; group++) {
            if (!lists.isNull(group)) {
                sorted[group] = (BytesVector) sorted(lists, group);
                length += sorted[group].totalLength() + (sorted[group].size() - 1L) * separator.length;
            }
        }
        byte[] data = new byte[Capacity.checked(length)];
        int[] starts = scratch.ints(sorted.length);
        int[] ends = scratch.ints(sorted.length);
        ByteBuffer target = ByteBuffer.wrap(data);
        for (int group = 0; group < sorted.length; group++) {
            starts[group] = target.position();
            BytesVector strings = sorted[group];
            for (int row = 0; strings != null && row < strings.size(); row++) {
                target.put(separator, 0, row == 0 ? 0 : separator.length);
                target.put(strings.data(), strings.starts()[row], strings.length(row));
            }
            ends[group] = target.position();
        }
        return new BytesVector(sorted.length, data, starts, ends, lists.nulls());
    }

    /** Positions are computed in decimal arithmetic, so that quantile 0.1 of 11 values is exactly the second. */
    private Object quantile(Vector sorted) {
        BigDecimal fraction = BigDecimal.valueOf((Double) parameter).abs();
        if (function == AggregateFunction.QUANTILE_DISC) {
            return valueAt(
                    sorted,
                    Math.max(
                                    1,
                                    fraction.multiply(BigDecimal.valueOf(sorted.size()))
                                            .setScale(0, RoundingMode.CEILING)
                                            .intValue())
                            - 1);
        }
        BigDecimal place = fraction.multiply(BigDecimal.valueOf(sorted.size() - 1L));
        BigDecimal share = place.remainder(BigDecimal.ONE);
        Object low = valueAt(sorted, place.intValue());
        return share.signum() == 0 ? low : between(low, valueAt(sorted, place.intValue() + 1), share);
    }

    private Object between(Object low, Object high, BigDecimal share) {
        if (low instanceof BigDecimal decimal) {
            return decimal.add(((BigDecimal) high).subtract(decimal).multiply(share))
                    .setScale(type.scale(), RoundingMode.DOWN);
        } else if (low instanceof Number number) {
            double value = number.doubleValue() * (1 - share.doubleValue())
                    + ((Number) high).doubleValue() * share.doubleValue();
            return low.equals(high) ? low : low instanceof Float ? (Object) (float) value : (Object) value;
        }
        BigDecimal start = stored(low);
        BigInteger point = start.add(stored(high).subtract(start).multiply(share))
                .setScale(0, RoundingMode.HALF_UP)
                .toBigInteger();
        return type.storage() == Storage.WIDE
                ? Values.fromUnscaled(type, point)
                : Values.fromLong(type, point.longValue());
    }

    private BigDecimal stored(Object time) {
        return type.storage() == Storage.WIDE
                ? new BigDecimal(Values.unscaled(type, time))
                : BigDecimal.valueOf(Values.toLong(type, time));
    }

    private Object valueAt(Vector sorted, int index) {
        return requireNonNull(Vectors.get(type, sorted, (Double) parameter < 0 ? sorted.size() - 1 - index : index));
    }
}
