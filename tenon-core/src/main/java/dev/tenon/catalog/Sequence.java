package dev.tenon.catalog;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.type.Field;
import java.io.Serializable;
import java.util.List;

/**
 * A sequence. Its counter is outside of transactions, and is kept by the store under its {@code id}.
 *
 * @param drawn how many values may have been given out when the catalog was read from its folder
 */
public record Sequence(
        QualifiedName name,
        String id,
        long start,
        long increment,
        long min,
        long max,
        boolean cycles,
        long drawn,
        boolean temporary)
        implements Relation {
    /** The default of a column that takes the next value of a sequence. */
    public record NextValue(QualifiedName sequence) implements Serializable {
        @Override
        public String toString() {
            return "nextval("
                    + SqlText.quoted(
                            SqlText.quoted(sequence.schema(), '"') + "." + SqlText.quoted(sequence.name(), '"'), '\'')
                    + ")";
        }
    }

    /** The value after so many others. */
    public long value(long index) {
        long untilEnd = stepsFrom(start);
        if (Long.compareUnsigned(index, untilEnd) <= 0) {
            return start + index * increment;
        }
        if (!cycles) {
            throw new TenonException(
                    ErrorCode.OUT_OF_RANGE,
                    "Sequence \"%s\" has reached its %s"
                            .formatted(name, increment > 0 ? "MAXVALUE of " + max : "MINVALUE of " + min));
        }
        long first = increment > 0 ? min : max;
        long inCycles = index - untilEnd - 1;
        long period = stepsFrom(first) + 1;
        return first + (period == 0 ? inCycles : Long.remainderUnsigned(inCycles, period)) * increment;
    }

    /** How many values follow this one before the end, unsigned. */
    private long stepsFrom(long value) {
        return increment > 0
                ? Long.divideUnsigned(max - value, increment)
                : Long.divideUnsigned(value - min, -increment);
    }

    public Sequence withDrawn(long count) {
        return new Sequence(name, id, start, increment, min, max, cycles, count, temporary);
    }

    @Override
    public List<Field> fields() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitSequence(this);
    }
}
