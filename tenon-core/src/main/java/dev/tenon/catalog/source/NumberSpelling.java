package dev.tenon.catalog.source;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;

/**
 * A summary of how a text file formats the numbers of a column. It can prove, without reading the cells again, that no
 * two different texts, such as 3.1 and 3.10, are parsed to one number.
 *
 * @param leastScale the fewest decimals of any cell
 * @param paddedScale the most decimals of a cell whose last decimal is a zero
 */
public record NumberSpelling(int leastScale, int paddedScale, Set<Trait> traits) implements Serializable {
    /** A property of at least one cell. */
    public enum Trait {
        /** It has a decimal other than zero. */
        FRACTION,
        /** It has thousands separators. */
        GROUPED,
        /** It has four digits or more, and no thousands separators. */
        UNGROUPED,
        /** It is written as +5, -0, .5 or 1e3. */
        IRREGULAR,
        /** It cannot be an identifier, so the column's formatting carries no meaning: $5, -0.25, 1,200.50 or 1e-7. */
        QUANTITY,
        /** It has more digits than the column's DOUBLE is sure to keep. */
        ROUNDED,
        /** It has that many digits before its decimal point, as an id may. */
        ROUNDED_INTEGER
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether two cells that may be different identifiers can parse to the same number. */
    public boolean mayMergeCodes() {
        return !has(Trait.QUANTITY)
                && (paddedScale > leastScale || has(Trait.IRREGULAR) || (has(Trait.GROUPED) && has(Trait.UNGROUPED)));
    }

    /** Whether that can happen through trailing zeros of a fraction, as with 3.1 and 3.10. */
    public boolean mayMergeFractions() {
        return !has(Trait.QUANTITY) && has(Trait.FRACTION) && paddedScale > Math.max(leastScale, 1);
    }

    /**
     * The summary of both columns' cells. 7.0 does not conflict with 7 if its whole column is integral, since data
     * frames write ids that way.
     */
    public NumberSpelling with(NumberSpelling other) {
        Set<Trait> both = EnumSet.noneOf(Trait.class);
        both.addAll(traits);
        both.addAll(other.traits);
        boolean sameIntegers = !both.contains(Trait.FRACTION)
                && Math.min(paddedScale, other.paddedScale) == 0
                && paddedScale == leastScale
                && other.paddedScale == other.leastScale;
        return new NumberSpelling(
                Math.min(leastScale, other.leastScale),
                sameIntegers ? 0 : Math.max(paddedScale, other.paddedScale),
                both);
    }
}
