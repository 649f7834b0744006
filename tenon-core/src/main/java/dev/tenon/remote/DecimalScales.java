package dev.tenon.remote;

import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;

/**
 * Chooses, for one statement, the scale of each NUMERIC column that has no size or more than 38 digits.
 *
 * <p>Measuring the column first would read the whole table for each statement. So it gets a usual scale, and a value that does not
 * fit is never rounded: its digits are noted here, and the statement starts again. Thread-safe.
 */
final class DecimalScales {
    private final Map<Key, Digits> needed = new HashMap<>();
    private boolean changed;

    /** How many digits some values have before the point, and after it. */
    record Digits(int whole, int fraction) {
        static final Digits NONE = new Digits(0, 0);

        static Digits of(BigDecimal value) {
            BigDecimal shortest = value.stripTrailingZeros();
            return NONE.max(new Digits(shortest.precision() - shortest.scale(), shortest.scale()));
        }

        Digits max(Digits other) {
            return new Digits(Math.max(whole, other.whole), Math.max(fraction, other.fraction));
        }

        /** The scale that is nearest to the given one and holds them. */
        int nearestScale(int scale) {
            return Math.min(Math.max(scale, fraction), Type.MAX_PRECISION - whole);
        }
    }

    private record Key(Attachment attachment, TableName table, String column) {}

    synchronized Type typeOf(Attachment attachment, TableName table, String column, int usualScale) {
        Digits digits = needed.getOrDefault(new Key(attachment, table, column), Digits.NONE);
        return Type.decimal(Type.MAX_PRECISION, digits.nearestScale(usualScale));
    }

    /** Changes nothing if no scale holds both this value and the earlier ones that did not fit. */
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
