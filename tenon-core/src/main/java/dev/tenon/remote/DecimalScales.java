package dev.tenon.remote;

import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;

/**
 * Chooses, for one statement, the scale of each NUMERIC column that has no declared size or more than 38 digits.
 * Thread-safe.
 *
 * <p>Measuring the column first would scan the whole table for each statement. So the column gets a default scale, and a
 * value that does not fit is never rounded: its digits are recorded here, and the statement is restarted.
 */
final class DecimalScales {
    private final Map<Key, Digits> needed = new HashMap<>();
    private boolean changed;

    /** The number of digits that some values need before and after the decimal point. */
    record Digits(int whole, int fraction) {
        static final Digits NONE = new Digits(0, 0);

        static Digits of(BigDecimal value) {
            BigDecimal shortest = value.stripTrailingZeros();
            return NONE.max(new Digits(shortest.precision() - shortest.scale(), shortest.scale()));
        }

        Digits max(Digits other) {
            return new Digits(Math.max(whole, other.whole), Math.max(fraction, other.fraction));
        }

        /** The scale closest to the given one at which these digits fit. */
        int nearestScale(int scale) {
            return Math.min(Math.max(scale, fraction), Type.MAX_PRECISION - whole);
        }
    }

    private record Key(Attachment attachment, TableName table, String column) {}

    synchronized Type typeOf(Attachment attachment, TableName table, String column, int usualScale) {
        Digits digits = needed.getOrDefault(new Key(attachment, table, column), Digits.NONE);
        return Type.decimal(Type.MAX_PRECISION, digits.nearestScale(usualScale));
    }

    /**
     * Records that the column's type must hold this value. Has no effect if no scale fits both it and the values recorded
     * earlier.
     */
    synchronized void require(Attachment attachment, TableName table, String column, BigDecimal value) {
        Key key = new Key(attachment, table, column);
        Digits digits = needed.getOrDefault(key, Digits.NONE).max(Digits.of(value));
        if ((long) digits.whole() + digits.fraction() <= Type.MAX_PRECISION) {
            changed |= !digits.equals(needed.put(key, digits));
        }
    }

    /** Whether a scale has changed since the last call. */
    synchronized boolean takeChange() {
        boolean was = changed;
        changed = false;
        return was;
    }
}
