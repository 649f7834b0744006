package dev.tenon.function.cast;

import static dev.tenon.type.Type.DECFLOAT;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.JSON;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.function.DecFloat;
import dev.tenon.function.Operand;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the type in which operands are compared. That type holds every operand exactly, so nothing is rounded or
 * truncated: 8 does not equal {@code '7.6'}, and two different BIGINTs never equal the same DOUBLE. Text is parsed as
 * the other operand's kind of value.
 */
public final class ComparisonTypes {
    /**
     * The fewest digits before the point with which wide decimals are still compared as decimals. A larger value is an
     * overflow.
     */
    private static final int ROOM_FOR_SUMS = 30;

    private ComparisonTypes() {}

    public static Type of(List<Operand> operands) {
        List<Operand> values = operands.stream()
                .filter(operand -> !operand.type().equals(Type.NULL))
                .toList();
        List<Operand> texts = values.stream().filter(ComparisonTypes::isText).toList();
        if (values.stream()
                        .filter(operand -> !isText(operand))
                        .allMatch(operand -> operand.type().isNested())
                && texts.size() < values.size()) {
            return values.stream()
                    .filter(operand -> !isText(operand))
                    .map(Operand::type)
                    .reduce(ComparisonTypes::ofMembers)
                    .orElseThrow();
        }
        Type common = ignoringText(values);
        if (common.equals(VARCHAR)) {
            return common;
        }
        if (common.isNumeric()) {
            return ofNumbers(values, common);
        }
        if (common.equals(Type.UUID)) {
            return texts.stream().allMatch(text -> constantAs(text, common) != null) ? common : VARCHAR;
        }
        Type finest = common.withNanoseconds();
        return texts.stream().allMatch(text -> holdsConstant(common, finest, text)) ? common : finest;
    }

    /** Nested values are compared member by member, each pair in its own comparison type. */
    private static Type ofMembers(Type left, Type right) {
        Type merged = left.isNested() ? NestedCasts.merge(left, right, ComparisonTypes::ofMembers) : null;
        List<Operand> both = List.of(Operand.of(left), Operand.of(right));
        return merged != null ? merged : left.isNested() ? Coercions.commonType(both) : of(both);
    }

    /** The common type of the operands that are not text, unless all are. */
    public static Type ignoringText(List<Operand> operands) {
        List<Operand> typed = operands.stream()
                .filter(operand -> !isText(operand) && !operand.type().equals(Type.NULL))
                .toList();
        Type common = Coercions.commonType(typed.isEmpty() ? operands : typed);
        return common.equals(JSON) ? VARCHAR : common;
    }

    private static Type ofNumbers(List<Operand> operands, Type common) {
        boolean hasOneVariable =
                operands.stream().filter(operand -> operand.constant() == null).count() < 2;
        if (operands.stream()
                .allMatch(operand ->
                        holds(common, operand) || (!hasOneVariable && nearlyHolds(common, operand.type())))) {
            return common;
        }
        // A FLOAT that is widened keeps its order among the integers, but 0.1 would no longer be 0.1.
        boolean widens = common.equals(Type.FLOAT)
                && operands.stream()
                        .allMatch(operand -> operand.type().isFloatingPoint()
                                || (operand.type().isInteger() && holds(DOUBLE, operand)));
        return widens ? DOUBLE : DECFLOAT;
    }

    private static boolean holds(Type number, Operand operand) {
        Type type = operand.type();
        if (type.equals(number) || type.isFloatingPoint()) {
            return true;
        }
        if (isText(operand)) {
            return holdsConstant(number, DECFLOAT, operand);
        }
        if (number.isFloatingPoint()) {
            int digits = number.equals(DOUBLE) ? DecFloat.DOUBLE_DIGITS : DecFloat.FLOAT_DIGITS;
            return ExactRange.digits(type) <= digits || holdsConstant(number, DECFLOAT, operand);
        }
        return number.isInteger() || ExactRange.wholeDigits(number) >= ExactRange.wholeDigits(type);
    }

    /**
     * Sums are declared with 38 digits but seldom use them, so they are compared as decimals if the common type leaves
     * enough whole digits.
     */
    private static boolean nearlyHolds(Type number, Type type) {
        return number.isDecimal() && ExactRange.isExact(type) && ExactRange.wholeDigits(number) >= ROOM_FOR_SUMS;
    }

    /**
     * Whether the operand is a constant that converts to {@code type} without loss. Text that does not parse at all
     * counts as such, and fails in the cast.
     */
    static boolean holdsConstant(Type type, Type finest, Operand operand) {
        Object constant = operand.constant();
        return type.equals(finest)
                || (constant != null
                        && Casts.isLossless(constant, operand.type(), type, finest, Casts.UTC_ENVIRONMENT));
    }

    private static @Nullable Object constantAs(Operand operand, Type type) {
        Object constant = operand.constant();
        return constant == null ? null : Casts.tryValue(constant, operand.type(), type);
    }

    private static boolean isText(Operand operand) {
        return operand.type().equals(VARCHAR) || operand.type().equals(JSON);
    }
}
