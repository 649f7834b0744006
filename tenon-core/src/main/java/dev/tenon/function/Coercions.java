package dev.tenon.function;

import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BLOB;
import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;
import static dev.tenon.type.Type.VARCHAR;
import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which types convert with no cast written, and in which type two values meet. The rules are DuckDB's but where noted. */
public final class Coercions {
    /** The decimal places kept of text that is compared with a constant number, so that {@code '1.4' > 1} holds. */
    private static final int COMPARED_TEXT_SCALE = 9;

    private static final List<Type> MOMENTS = List.of(DATE, TIMESTAMP, TIMESTAMP_TZ);

    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\s*[+-]?\\d+\\s*");

    private Coercions() {}

    /** The type of one column that holds all these values. As in MySQL, text mixed with another type makes text. */
    public static Type commonType(List<Operand> operands) {
        Type common = Type.NULL;
        for (Operand operand : operands) {
            if (!operand.isTextLiteral() && !operand.isIntegerLiteral()) {
                common = mix(common, operand.type());
            }
        }
        for (Operand operand : operands) {
            if (operand.isIntegerLiteral() && !fitsInteger(operand, common)) {
                common = mix(common, operand.type());
            }
        }
        for (Operand operand : operands) {
            if (operand.isTextLiteral() && staysText(operand, common)) {
                return VARCHAR;
            }
        }
        return common;
    }

    /** The type in which the values are compared. Text is read as whatever it meets, and no decimal place is dropped. */
    public static Type comparisonType(List<Operand> operands) {
        List<Operand> typed = operands.stream()
                .filter(operand ->
                        !operand.type().equals(VARCHAR) && !operand.type().equals(Type.NULL))
                .toList();
        if (typed.isEmpty()) {
            return commonType(operands);
        }
        Type common = commonType(typed);
        if (!ExactRange.isExact(common)) {
            return common;
        }
        int scale =
                typed.stream().mapToInt(operand -> operand.type().scale()).max().orElse(0);
        boolean readsText =
                operands.stream().anyMatch(operand -> operand.type().equals(VARCHAR) && !operand.isLiteral());
        if (readsText && common.storage() == Storage.LONG && typed.stream().allMatch(Operand::isLiteral)) {
            return Type.decimal(Type.MAX_PRECISION, Math.max(scale, COMPARED_TEXT_SCALE));
        }
        return scale > common.scale() ? Type.decimal(Type.MAX_PRECISION, scale) : common;
    }

    /** The type in which numbers are combined, or null unless all the operands can be numbers. */
    static @Nullable Type numericType(List<Operand> operands) {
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

    /** Whether a function's parameter takes the operand. Any integer will do for a BIGINT, as counts and sums must. */
    static boolean isImplicit(Operand operand, Type parameter) {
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
            case TIMESTAMP, TIMESTAMP_TZ ->
                MOMENTS.contains(type) && MOMENTS.indexOf(type) < MOMENTS.indexOf(parameter);
            default -> false;
        };
    }

    private static Type mix(Type left, Type right) {
        if (left.equals(right) || right.equals(Type.NULL)) {
            return left;
        }
        if (left.equals(Type.NULL)) {
            return right;
        }
        if (left.isNumeric() && right.isNumeric()) {
            return mixNumbers(left, right);
        }
        if (MOMENTS.contains(left) && MOMENTS.contains(right)) {
            return MOMENTS.get(Math.max(MOMENTS.indexOf(left), MOMENTS.indexOf(right)));
        }
        if (left.equals(VARCHAR) || right.equals(VARCHAR)) {
            return left.equals(BLOB) || right.equals(BLOB) ? BLOB : VARCHAR;
        }
        if ((left.equals(BOOLEAN) && right.isNumeric()) || (right.equals(BOOLEAN) && left.isNumeric())) {
            return left.isNumeric() ? left : right;
        }
        throw new TenonException(
                ErrorCode.TYPE_MISMATCH, "Cannot mix " + left + " and " + right + "; cast one to the other's type");
    }

    private static Type mixNumbers(Type left, Type right) {
        if (left.isFloatingPoint() || right.isFloatingPoint()) {
            return left.equals(DOUBLE) || right.equals(DOUBLE) ? DOUBLE : Type.FLOAT;
        }
        if (left.isInteger() && right.isInteger()) {
            return ExactRange.digits(left) > ExactRange.digits(right) ? left : right;
        }
        int whole = Math.max(ExactRange.wholeDigits(left), ExactRange.wholeDigits(right));
        int scale = Math.max(left.scale(), right.scale());
        if (left.isDecimal() && right.isDecimal()) {
            scale = Math.min(scale, Type.MAX_PRECISION - whole);
        }
        return Type.decimal(Math.min(whole + scale, Type.MAX_PRECISION), scale);
    }

    private static boolean fitsInteger(Operand literal, Type type) {
        return type.isInteger()
                && literal.constant() instanceof Long value
                && ExactRange.of(type).contains(value);
    }

    /** {@code IFNULL(amount, '')} and {@code IF(known, amount, 'n/a')} are text; a mistyped date is an error. */
    private static boolean staysText(Operand literal, Type other) {
        return other.equals(Type.NULL)
                || ((other.isNumeric() || "".equals(literal.constant())) && !parses(literal, other));
    }

    private static boolean parses(Operand literal, Type type) {
        return Casts.tryValue(requireNonNull(literal.constant()), VARCHAR, type) != null;
    }

    /** A Java class says less than a SQL type: which integers it holds, or how many digits, only the value shows. */
    public static boolean suitsProgram(Operand operand, Type parameter) {
        Type type = operand.type();
        return isImplicit(operand, parameter)
                || (type.isInteger() && parameter.isNumeric())
                || (type.isDecimal() && parameter.isDecimal());
    }
}
