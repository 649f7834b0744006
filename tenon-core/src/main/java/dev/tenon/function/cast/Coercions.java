package dev.tenon.function.cast;

import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BLOB;
import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.JSON;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;
import static dev.tenon.type.Type.VARCHAR;
import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Operand;
import dev.tenon.function.text.NumberParser;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of implicit coercion and common supertypes. They follow DuckDB except where noted. */
public final class Coercions {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\s*[+-]?\\d+\\s*");

    private Coercions() {}

    /**
     * The common supertype of the operands, as for CASE and UNION. As in MySQL, text mixed with another type gives
     * text.
     */
    public static Type commonType(List<Operand> operands) {
        Type common = Type.NULL;
        for (Operand operand : operands) {
            if (!operand.isTextLiteral() && !operand.isIntegerLiteral()) {
                common = commonSupertype(common, operand.type());
            }
        }
        for (Operand operand : operands) {
            if (operand.isIntegerLiteral() && !fitsInteger(operand, common)) {
                common = commonSupertype(common, operand.type());
            }
        }
        for (Operand operand : operands) {
            if (operand.isTextLiteral() && staysText(operand, common)) {
                return VARCHAR;
            }
        }
        for (Operand operand : operands) {
            if (operand.isTextLiteral()) {
                common = widenedFor(String.valueOf(operand.constant()), common);
            }
        }
        return common;
    }

    /**
     * The type itself if it holds the text's value exactly, and otherwise a wider one: DECIMAL for {@code '7.6'} and
     * INTEGER.
     */
    public static Type widenedFor(String text, Type type) {
        Operand literal = new Operand(VARCHAR, text, true);
        if (ExactRange.isExact(type)) {
            BigDecimal number = NumberParser.number(text, true);
            int scale = number == null ? 0 : number.stripTrailingZeros().scale();
            return scale > type.scale() && scale <= Type.MAX_PRECISION
                    ? commonNumericType(type, Type.decimal(scale, scale))
                    : type;
        }
        Type finest = type.withNanoseconds();
        return Stream.of(type, finest.withoutNanoseconds())
                .filter(narrower -> ComparisonTypes.holdsConstant(narrower, finest, literal))
                .findFirst()
                .orElse(finest);
    }

    /** The common type for arithmetic, or null unless every operand can be a number. */
    public static @Nullable Type numericType(List<Operand> operands) {
        boolean numbers = operands.stream()
                .allMatch(operand ->
                        operand.type().isNumeric() || operand.type().equals(Type.NULL) || operand.isTextLiteral());
        if (!numbers) {
            return null;
        }
        Type common = commonType(operands);
        if (common.equals(Type.NULL)) {
            return BIGINT;
        }
        if (!common.isNumeric()) {
            return null;
        }
        // Read as the other operand's type, the text in "price * '1.125'" would lose digits.
        boolean mayRound = ExactRange.isExact(common)
                && operands.stream()
                        .anyMatch(operand -> operand.isTextLiteral()
                                && !WHOLE_NUMBER
                                        .matcher(String.valueOf(operand.constant()))
                                        .matches());
        return mayRound ? DOUBLE : common;
    }

    /**
     * Whether the operand coerces implicitly to a parameter's type. Every integer type coerces to BIGINT, so that
     * counts and sums can be arguments. Nanosecond types coerce to microsecond types, so a function whose result
     * depends on nanoseconds must list an overload for them first.
     */
    public static boolean isImplicit(Operand operand, Type parameter) {
        Type type = operand.type();
        if (type.equals(parameter) || type.equals(Type.NULL)) {
            return true;
        }
        if (operand.isTextLiteral()) {
            boolean losesTime =
                    parameter.equals(DATE) && String.valueOf(operand.constant()).contains(":");
            return !losesTime && parses(operand, parameter);
        }
        return switch (parameter.kind()) {
            case BIGINT -> type.isInteger();
            case DOUBLE -> type.isNumeric();
            case VARCHAR -> type.equals(Type.UUID) || type.equals(JSON);
            case LIST, STRUCT, MAP ->
                NestedCasts.allMembers(type, parameter, (one, other) -> isImplicit(Operand.of(one), other));
            case TIME, TIME_NS -> type.isTime();
            case TIMESTAMP, TIMESTAMP_TZ, TIMESTAMP_NS, TIMESTAMP_NS_TZ ->
                type.isDateOrTimestamp() && (parameter.hasTimeZone() || !type.hasTimeZone());
            default -> false;
        };
    }

    private static Type commonSupertype(Type left, Type right) {
        if (left.equals(right) || right.equals(Type.NULL)) {
            return left;
        }
        if (left.equals(Type.NULL)) {
            return right;
        }
        if (left.isNumeric() && right.isNumeric()) {
            return commonNumericType(left, right);
        }
        if (left.isDateOrTimestamp() && right.isDateOrTimestamp()) {
            Type timestamp = left.hasTimeZone() || right.hasTimeZone() ? TIMESTAMP_TZ : TIMESTAMP;
            return left.hasNanoseconds() || right.hasNanoseconds() ? timestamp.withNanoseconds() : timestamp;
        }
        if (left.isTime() && right.isTime()) {
            return Type.TIME_NS;
        }
        Type merged = left.isNested() ? NestedCasts.merge(left, right, Coercions::commonSupertype) : null;
        if (merged != null) {
            return merged;
        }
        if (left.equals(VARCHAR) || right.equals(VARCHAR)) {
            return left.equals(BLOB) || right.equals(BLOB) ? BLOB : VARCHAR;
        }
        if (left.equals(JSON) || right.equals(JSON)) {
            return JSON;
        }
        if ((left.equals(BOOLEAN) && right.isNumeric()) || (right.equals(BOOLEAN) && left.isNumeric())) {
            return left.isNumeric() ? left : right;
        }
        throw new TenonException(
                ErrorCode.TYPE_MISMATCH, "Cannot mix " + left + " and " + right + "; cast one to the other's type");
    }

    private static Type commonNumericType(Type left, Type right) {
        if (left.isFloatingPoint() || right.isFloatingPoint()) {
            return left.equals(DOUBLE) || right.equals(DOUBLE) ? DOUBLE : Type.FLOAT;
        }
        if (left.isInteger() && right.isInteger()) {
            return ExactRange.digits(left) > ExactRange.digits(right) ? left : right;
        }
        int whole = Math.max(ExactRange.wholeDigits(left), ExactRange.wholeDigits(right));
        int scale = Math.max(left.scale(), right.scale());
        // DuckDB drops decimal places here to make room. A value that is too large is an error, and none is rounded.
        return Type.decimal(Math.min(whole + scale, Type.MAX_PRECISION), scale);
    }

    private static boolean fitsInteger(Operand literal, Type type) {
        return type.isInteger()
                && literal.constant() instanceof Long value
                && ExactRange.of(type).contains(value);
    }

    /**
     * Whether a text literal makes the common type VARCHAR. It does in {@code IFNULL(amount, '')} and {@code IF(known,
     * amount, 'n/a')}; a mistyped date is an error instead.
     */
    private static boolean staysText(Operand literal, Type other) {
        return other.equals(Type.NULL)
                || ((other.isNumeric() || other.equals(Type.UUID) || "".equals(literal.constant()))
                        && !parses(literal, other));
    }

    private static boolean parses(Operand literal, Type type) {
        return Casts.tryValue(requireNonNull(literal.constant()), VARCHAR, type) != null;
    }

    /**
     * As {@link #isImplicit}, but also allows narrowing. A Java parameter class gives no precision, so whether a value
     * fits is checked at run time.
     */
    public static boolean isImplicitForUserFunction(Operand operand, Type parameter) {
        Type type = operand.type();
        return isImplicit(operand, parameter)
                || (type.isInteger() && parameter.isNumeric())
                || (type.isDecimal() && parameter.isDecimal())
                || (type.equals(VARCHAR) && parameter.equals(Type.UUID));
    }
}
