package dev.tenon.catalog.source;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;

/**
 * How the cells of a text file spell the numbers of a column. It tells without a look at them that no two spellings, such as
 * 3.1 and 3.10, are read as one number.
 *
 * @param leastScale the fewest decimals of any cell
 * @param paddedScale the most decimals of a cell whose last decimal is a zero
 */
public record NumberSpelling(int leastScale, int paddedScale, Set<Trait> traits) implements Serializable {
    /** What holds for at least one cell. */
    public enum Trait {
        /** It has a decimal other than zero. */
        FRACTION,
        /** It has marks between its thousands. */
        GROUPED,
        /** It has four digits or more, and no such marks. */
        UNGROUPED,
        /** It is written as +5, -0, .5 or 1e3. */
        IRREGULAR,
        /** It cannot be a code, so that the spelling of the column means nothing: $5, -0.25, 1,200.50 or 1e-7. */
        QUANTITY,
        /** It has more digits than the column's DOUBLE is sure to keep. */
        ROUNDED,
        /** It has so many before its point, as an id may. */
        ROUNDED_INTEGER
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether two cells that may be different codes can be the same number. */
    public boolean mayMergeCodes() {
        return !has(Trait.QUANTITY)
                && (paddedScale > leastScale || has(Trait.IRREGULAR) || (has(Trait.GROUPED) && has(Trait.UNGROUPED)));
    }

    /** Whether they can be so by zeros after a fraction, as 3.1 and 3.10 are. */
    public boolean mayMergeFractions() {
        return !has(Trait.QUANTITY) && has(Trait.FRACTION) && paddedScale > Math.max(leastScale, 1);
    }

    /** Of the cells of both columns. Integers meet 7.0 as 7 if all its column is whole, since data frames write ids so. */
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
