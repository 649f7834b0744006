package dev.tenon.format.text;

import dev.tenon.format.common.ByteSink;
import dev.tenon.type.Type;
import dev.tenon.vector.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/**
 * What the cells of a column have in common when read as numbers with one decimal separator, the other mark grouping
 * thousands. From this comes the narrowest type that holds each of them exactly.
 */
public final class NumberShape {
    /** A double prints with at most this many digits; a number with more did not come from one. */
    private static final int MAX_DOUBLE_DIGITS = 17;

    /** Money and measurements have fewer decimals. More than this, in few enough digits, are printed doubles. */
    private static final int MAX_USUAL_SCALE = 9;

    private static final int MAX_EXPONENT_DIGITS = 3;
    private static final int MAX_EXPONENT = 308;
    private static final int GROUP_DIGITS = 3;
    /** The minus sign of typography, U+2212, in UTF-8. */
    private static final long MINUS_SIGN = 0x92_88E2;

    private static final int MINUS_SIGN_BYTES = 3;
    private static final Pattern NOT_FINITE = Pattern.compile("[-+]?(inf|infinity|nan)", Pattern.CASE_INSENSITIVE);

    private final byte point;
    private boolean possible = true;
    private int integerDigits;
    private int scale;
    private int significantDigits;
    private boolean hasDigits;
    private boolean floating;
    private boolean beyondLong;
    private boolean grouped;
    private boolean hasMinusSigns;

    private boolean hasAmounts;
    private int currency = MoneyScanner.NO_CURRENCY;

    /** Plus signs, brackets and a bare E, as in 12E3, also occur in ids and telephone numbers; only a fraction or a currency shows a quantity. */
    private boolean doubtful;

    /** Whether spaces or apostrophes group digits, which is as doubtful. */
    private boolean spaced;

    public NumberShape(char point) {
        this.point = (byte) point;
    }

    public boolean isPossible() {
        return isPossible(false);
    }

    /** {@code spacesGroup} says that the writer is known to group digits by spaces or apostrophes. */
    public boolean isPossible(boolean spacesGroup) {
        return possible && hasDigits && (scale > 0 || isMoney() || (!doubtful && (spacesGroup || !spaced)));
    }

    public boolean isSpaced() {
        return spaced;
    }

    /** Whether some cells need a {@link MoneyScanner}. */
    public boolean hasAmounts() {
        return hasAmounts;
    }

    private boolean isMoney() {
        return currency != MoneyScanner.NO_CURRENCY;
    }

    /** Whether no cell so far has been anything but a number. */
    public boolean isOpen() {
        return possible;
    }

    /** Whether a cell had an exponent, whose digits matter, or was not finite. */
    public boolean isFloating() {
        return possible && floating;
    }

    public boolean hasFraction() {
        return scale > 0;
    }

    /** Whether the cells can be cast as they stand. */
    public boolean isPlain() {
        return !grouped && !hasMinusSigns && !hasAmounts && (point == '.' || scale == 0);
    }

    public boolean hasMarks() {
        return grouped || scale > 0;
    }

    /** Takes in a cell that is trimmed and not empty. */
    public void add(byte[] data, int start, int end) {
        possible = possible
                && (measure(data, start, end) || measureAmount(data, start, end) || isNotFinite(data, start, end));
    }

    public void add(NumberShape other) {
        possible &= other.possible && takesCurrency(other.currency);
        hasAmounts |= other.hasAmounts;
        spaced |= other.spaced;
        integerDigits = Math.max(integerDigits, other.integerDigits);
        scale = Math.max(scale, other.scale);
        significantDigits = Math.max(significantDigits, other.significantDigits);
        hasDigits |= other.hasDigits;
        floating |= other.floating;
        beyondLong |= other.beyondLong;
        grouped |= other.grouped;
        hasMinusSigns |= other.hasMinusSigns;
        doubtful |= other.doubtful;
    }

    /** VARCHAR if no number type holds every cell. */
    public Type type() {
        int precision = integerDigits + scale;
        if (significantDigits <= MAX_DOUBLE_DIGITS
                && integerDigits < MAX_DOUBLE_DIGITS
                && (floating || scale > MAX_USUAL_SCALE)) {
            return Type.DOUBLE;
        }
        if (floating || precision > Type.MAX_PRECISION) {
            return Type.VARCHAR;
        }
        if (scale == 0 && !isMoney()) {
            return beyondLong ? Type.HUGEINT : Type.BIGINT;
        }
        return Type.decimal(precision > Type.MAX_LONG_PRECISION ? Type.MAX_PRECISION : Type.MAX_LONG_PRECISION, scale);
    }

    /** Appends a number without its grouping, and with a point for its separator. */
    public static void writePlain(byte[] data, int start, int end, char point, ByteSink target) {
        if (startsWithMinusSign(data, start, end)) {
            target.write('-');
        }
        for (int position = start; position < end; position++) {
            byte character = data[position];
            if (character == point) {
                target.write('.');
            } else if (character > ' ' && character != '.' && character != ',' && character != '\'') {
                target.write(character);
            }
        }
    }

    private boolean measure(byte[] data, int start, int end) {
        int first = afterSign(data, start, end);
        int position = skipDigits(data, first, end);
        int digits = position - first;
        boolean zero = digits > 0 && data[first] == '0';
        if (zero && digits > 1) {
            return false;
        }
        if (position < end && digits > 0 && digits <= GROUP_DIGITS && !zero) {
            for (int mark = markLength(data, position, end); mark > 0; mark = markLength(data, position, end)) {
                int groupEnd = skipDigits(data, position + mark, end);
                if (groupEnd - position - mark != GROUP_DIGITS) {
                    return false;
                }
                spaced |= data[position] != '.' && data[position] != ',';
                grouped = true;
                digits += GROUP_DIGITS;
                position = groupEnd;
            }
        }
        int decimals = 0;
        int significant = zero ? 0 : digits;
        if (position < end && data[position] == point) {
            int fraction = position + 1;
            position = skipDigits(data, fraction, end);
            decimals = position - fraction;
            while (significant == 0 && fraction < position && data[fraction] == '0') {
                fraction++;
            }
            significant += position - fraction;
            if (decimals == 0) {
                return false;
            }
        }
        if (digits + decimals == 0 || (position < end && !isExponent(data, position, end))) {
            return false;
        }
        hasDigits = true;
        floating |= position < end;
        hasMinusSigns |= first - start == MINUS_SIGN_BYTES;
        doubtful |= data[start] == '+' || (position < end && data[position + 1] >= '0');
        integerDigits = Math.max(integerDigits, digits);
        scale = Math.max(scale, decimals);
        significantDigits = Math.max(significantDigits, significant);
        beyondLong = beyondLong || (digits > Type.MAX_LONG_PRECISION && !fitsLong(data, start, end));
        return true;
    }

    private boolean measureAmount(byte[] data, int start, int end) {
        MoneyScanner amount = new MoneyScanner();
        if (!amount.match(data, start, end)
                || !takesCurrency(amount.currency())
                || !measure(data, amount.start(), amount.end())) {
            return false;
        }
        hasAmounts = true;
        doubtful = true;
        return true;
    }

    /** Amounts in two currencies are not numbers of one column. */
    private boolean takesCurrency(int other) {
        currency = isMoney() ? currency : other;
        return other == currency || other == MoneyScanner.NO_CURRENCY;
    }

    private static int afterSign(byte[] data, int start, int end) {
        if (data[start] == '-' || data[start] == '+') {
            return start + 1;
        }
        return startsWithMinusSign(data, start, end) ? start + MINUS_SIGN_BYTES : start;
    }

    private static boolean startsWithMinusSign(byte[] data, int start, int end) {
        return end - start > MINUS_SIGN_BYTES
                && data[start] < 0
                && Bytes.getPartialLong(data, start, MINUS_SIGN_BYTES) == MINUS_SIGN;
    }

    private int markLength(byte[] data, int position, int end) {
        if (position == end) {
            return 0;
        }
        long next = Bytes.getLong(data, position);
        return switch (data[position]) {
            case '.', ',' -> data[position] == point ? 0 : 1;
            case ' ', '\'' -> 1;
            // The no-break space and its narrow form.
            default -> (next & 0xFFFF) == 0xA0C2 ? 2 : (next & 0xFF_FFFF) == 0xAF_80E2 ? 3 : 0;
        };
    }

    private static boolean isExponent(byte[] data, int start, int end) {
        int first = start + 1 < end && (data[start + 1] == '-' || data[start + 1] == '+') ? start + 2 : start + 1;
        if ((data[start] | ' ') != 'e'
                || first >= end
                || end - first > MAX_EXPONENT_DIGITS
                || skipDigits(data, first, end) < end) {
            return false;
        }
        int exponent = 0;
        for (int position = first; position < end; position++) {
            exponent = 10 * exponent + data[position] - '0';
        }
        return exponent <= MAX_EXPONENT;
    }

    private boolean isNotFinite(byte[] data, int start, int end) {
        floating = true;
        return NOT_FINITE
                .matcher(new String(data, start, end - start, StandardCharsets.ISO_8859_1))
                .matches();
    }

    private static boolean fitsLong(byte[] data, int start, int end) {
        try {
            Long.parseLong(new String(data, start, end - start, StandardCharsets.ISO_8859_1));
            return true;
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private static int skipDigits(byte[] data, int start, int end) {
        int position = start;
        while (position < end && data[position] >= '0' && data[position] <= '9') {
            position++;
        }
        return position;
    }
}
