package dev.tenon.format.text;

import dev.tenon.catalog.source.NumberSpelling;
import dev.tenon.catalog.source.NumberSpelling.Trait;
import dev.tenon.format.common.ByteSink;
import dev.tenon.type.Type;
import dev.tenon.vector.Bytes;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Numeric type inference for one column under one decimal separator, with the other mark grouping thousands. It tracks
 * digits, scale and formatting, and gives the narrowest type that holds every cell exactly.
 */
public final class NumberShape {
    /** A double prints with at most this many digits; a number with more did not come from one. */
    private static final int MAX_DOUBLE_DIGITS = 17;

    /** Any two numbers of this many digits are different doubles. */
    private static final int EXACT_DOUBLE_DIGITS = 15;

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
    private boolean hasMinusSigns;

    private boolean hasNegatives;

    /** As in {@link NumberSpelling}. */
    private int leastScale = Integer.MAX_VALUE;

    private int paddedScale;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

    private boolean hasAmounts;
    private int currency = MoneyScanner.NO_CURRENCY;

    /**
     * Whether a cell has a plus sign, brackets or a bare E, as in 12E3. Ids and telephone numbers have those too, so
     * the column is then numeric only if it has a fraction or a currency.
     */
    private boolean doubtful;

    /** Whether spaces or apostrophes group digits, which is ambiguous in the same way. */
    private boolean spaced;

    public NumberShape(char point) {
        this.point = (byte) point;
    }

    /** The value of a trimmed cell, if it is a finite number with this decimal separator. */
    public static Optional<BigDecimal> parse(String cell, char point) {
        byte[] bytes = cell.getBytes(StandardCharsets.UTF_8);
        byte[] data = Arrays.copyOf(bytes, bytes.length + Long.BYTES);
        NumberShape shape = of(cell, point);
        if (!shape.possible || !shape.hasDigits) {
            return Optional.empty();
        }
        ByteSink plain = new ByteSink();
        MoneyScanner amount = new MoneyScanner();
        if (shape.hasAmounts && amount.match(data, 0, bytes.length)) {
            amount.writePlain(point, plain);
        } else {
            writePlain(data, 0, bytes.length, point, plain);
        }
        return Optional.of(new BigDecimal(new String(plain.array(), 0, plain.size(), StandardCharsets.US_ASCII)));
    }

    /** The shape of one trimmed cell. */
    public static NumberShape of(String cell, char point) {
        byte[] bytes = cell.getBytes(StandardCharsets.UTF_8);
        NumberShape shape = new NumberShape(point);
        if (bytes.length > 0) {
            shape.add(Arrays.copyOf(bytes, bytes.length + Long.BYTES), 0, bytes.length);
        }
        return shape;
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
        return !traits.contains(Trait.GROUPED) && !hasMinusSigns && !hasAmounts && (point == '.' || scale == 0);
    }

    public boolean hasMarks() {
        return traits.contains(Trait.GROUPED) || scale > 0;
    }

    public boolean hasNegatives() {
        return hasNegatives;
    }

    /** Whether trailing zeros of further cells could still change its {@link #spelling}. */
    public boolean watchesZeros() {
        return possible && scale > 0 && (paddedScale < scale || !traits.contains(Trait.FRACTION));
    }

    /** For a column that is read as {@code type}. */
    public NumberSpelling spelling(Type type) {
        Set<Trait> all = EnumSet.copyOf(traits);
        if (type.isFloatingPoint() && significantDigits > EXACT_DOUBLE_DIGITS) {
            all.add(Trait.ROUNDED);
            if (integerDigits > EXACT_DOUBLE_DIGITS) {
                all.add(Trait.ROUNDED_INTEGER);
            }
        }
        return new NumberSpelling(leastScale, paddedScale, all);
    }

    /** Adds a cell that is trimmed and not empty. */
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
        hasNegatives |= other.hasNegatives;
        leastScale = Math.min(leastScale, other.leastScale);
        paddedScale = Math.max(paddedScale, other.paddedScale);
        traits.addAll(other.traits);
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
        boolean grouped = false;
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
        boolean negative = first > start && data[start] != '+';
        noteDecimals(data, position, decimals);
        note(grouped ? Trait.GROUPED : Trait.UNGROUPED, digits > GROUP_DIGITS);
        note(Trait.IRREGULAR, digits == 0 || position < end || data[start] == '+' || (negative && significant == 0));
        note(
                Trait.QUANTITY,
                (decimals > 0 && (grouped || (negative && !zero))) || (position < end && data[position + 1] < '0'));
        hasNegatives |= negative;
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

    private void noteDecimals(byte[] data, int end, int decimals) {
        int zeros = 0;
        while (zeros < decimals && data[end - 1 - zeros] == '0') {
            zeros++;
        }
        leastScale = Math.min(leastScale, decimals);
        paddedScale = Math.max(paddedScale, zeros > 0 ? decimals : 0);
        note(Trait.FRACTION, zeros < decimals);
    }

    private void note(Trait trait, boolean holds) {
        if (holds) {
            traits.add(trait);
        }
    }

    private boolean measureAmount(byte[] data, int start, int end) {
        MoneyScanner amount = new MoneyScanner();
        if (!amount.match(data, start, end)
                || !takesCurrency(amount.currency())
                || !measure(data, amount.start(), amount.end())) {
            return false;
        }
        traits.add(Trait.QUANTITY);
        hasNegatives |= amount.isNegative();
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
        return end - start <= "-infinity".length()
                && NOT_FINITE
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
