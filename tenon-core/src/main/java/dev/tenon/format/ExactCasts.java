package dev.tenon.format;

import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.DecFloat;
import dev.tenon.function.Environment;
import dev.tenon.function.cast.Casts;
import dev.tenon.function.cast.NestedCasts;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lossless conversions of the values of files and partition folders to a column's common type. Unlike CAST, they never
 * round or truncate.
 */
final class ExactCasts {
    /** A double keeps any number of up to 15 digits. */
    private static final long DOUBLE_DIGITS_LIMIT = ExactRange.powerOfTen(DecFloat.DOUBLE_DIGITS);

    private ExactCasts() {}

    /** The type in which a column of these two types is read, if there is one. It may not hold their most extreme values. */
    static Optional<Type> commonType(Type one, Type other) {
        if (one.equals(other)) {
            return Optional.of(one);
        }
        if (one.isNested() && one.kind() == other.kind()) {
            return hasCommonMembers(one, other)
                    ? Optional.ofNullable(NestedCasts.mergeByName(
                            one, other, (left, right) -> commonType(left, right).orElseThrow()))
                    : Optional.empty();
        }
        if (one.isNumeric() && other.isNumeric()) {
            boolean isFloating = one.isFloatingPoint() || other.isFloatingPoint();
            return Optional.of(isFloating ? Type.DOUBLE : TypedExpressions.commonType(one, other));
        }
        // A local timestamp and an instant have none: the files do not give the local one's time zone.
        boolean mixes = (one.isTimestamp() && other.isTimestamp())
                ? one.hasTimeZone() == other.hasTimeZone()
                : (one.isDateOrTimestamp() && other.isDateOrTimestamp())
                        || (one.isTime() && other.isTime())
                        || Set.of(one, other).equals(Set.of(Type.UUID, Type.VARCHAR));
        return mixes ? Optional.of(TypedExpressions.commonType(one, other)) : Optional.empty();
    }

    /** Fields are matched by name, like columns. */
    private static boolean hasCommonMembers(Type one, Type other) {
        return one.fields().stream()
                .allMatch(field -> other.indexOf(field.name()) < 0
                        || commonType(field.type(), other.field(other.indexOf(field.name())))
                                .isPresent());
    }

    /** The first row whose value a cast to a {@link #commonType} has changed, or -1. That cast gives NULL for an overflow. */
    static int firstChanged(Vector input, Type from, Vector output, Type to) {
        if (from.isNested()) {
            return firstWithChangedMember(input, from, output, to);
        }
        boolean mayRound = to.isFloatingPoint() && ExactRange.isExact(from);
        for (int row = 0; row < input.size(); row++) {
            if (!input.isNull(row) && (output.isNull(row) || (mayRound && isRounded(input, from, output, row)))) {
                return row;
            }
        }
        return -1;
    }

    private static int firstWithChangedMember(Vector input, Type from, Vector output, Type to) {
        Scratch heap = Scratch.HEAP;
        if (from.isStruct()) {
            return IntStream.range(0, from.fields().size())
                    .map(field -> {
                        int place = to.indexOf(from.fields().get(field).name());
                        return firstChanged(
                                StructVector.field(from, input, field, heap),
                                from.field(field),
                                StructVector.field(to, output, place, heap),
                                to.field(place));
                    })
                    .filter(row -> row >= 0)
                    .findFirst()
                    .orElse(-1);
        }
        ListVector before = ListVector.of(from, input, heap).compact(heap);
        ListVector after = ListVector.of(to, output, heap);
        int lost = IntStream.range(0, input.size())
                .filter(row -> before.isNull(row) != after.isNull(row))
                .findFirst()
                .orElse(-1);
        int element = lost >= 0
                ? -1
                : firstChanged(
                        before.elements(), from.element(), after.compact(heap).elements(), to.element());
        return element < 0 ? lost : before.rowsOfElements(heap)[element];
    }

    /**
     * Parses a folder's value; null if the type cannot hold it exactly. A number must be plain decimal: 2024_01 is
     * none.
     */
    static @Nullable Object parse(String text, Type type, Environment environment) {
        Object value = Casts.tryValue(text, Type.VARCHAR, type, environment);
        if (value != null && ExactRange.isExact(type)) {
            try {
                return new BigDecimal(text.strip()).compareTo(new BigDecimal(value.toString())) == 0 ? value : null;
            } catch (NumberFormatException otherSpelling) {
                return null;
            }
        }
        return Casts.isLossless(text, Type.VARCHAR, type, type.withNanoseconds(), environment) ? value : null;
    }

    /**
     * An integer must equal the double exactly; a decimal may also equal its printed digits. The cast from DECFLOAT
     * accepts only one of those two for any double, and so would refuse more.
     */
    private static boolean isRounded(Vector input, Type from, Vector output, int row) {
        if (input instanceof LongVector longs
                && longs.values()[row] > -DOUBLE_DIGITS_LIMIT
                && longs.values()[row] < DOUBLE_DIGITS_LIMIT) {
            return false;
        }
        BigDecimal exact = new BigDecimal(String.valueOf(Vectors.get(from, input, row)));
        double converted = ((DoubleVector) output).values()[row];
        return exact.compareTo(new BigDecimal(converted)) != 0
                && (from.isInteger() || exact.compareTo(BigDecimal.valueOf(converted)) != 0);
    }
}
