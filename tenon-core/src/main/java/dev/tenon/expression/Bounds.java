package dev.tenon.expression;

import dev.tenon.function.RangeCheck;
import dev.tenon.type.Storage;
import dev.tenon.type.Values;
import org.jspecify.annotations.Nullable;

/** A condition that says {@code min <= subject <= max}, for a subject whose canonical form is one word. */
record Bounds(Expression subject, long min, long max) {
    /** Null unless the condition compares such a subject with a constant. */
    static @Nullable Bounds of(Expression condition) {
        if (!(condition instanceof Comparison comparison)) {
            return null;
        }
        if (comparison.left() instanceof Literal && !(comparison.right() instanceof Literal)) {
            return of(comparison.mirrored());
        }
        Expression subject = comparison.left();
        Storage storage = subject.type().storage();
        if (!(comparison.right() instanceof Literal literal)
                || literal.value() == null
                || (storage != Storage.LONG && storage != Storage.DOUBLE)) {
            return null;
        }
        long key = storage == Storage.DOUBLE
                ? Values.sortable(((Number) literal.value()).doubleValue())
                : Values.toLong(literal.type(), literal.value());
        return switch (comparison.operator()) {
            case EQUAL -> new Bounds(subject, key, key);
            case LESS -> key == Long.MIN_VALUE ? null : new Bounds(subject, Long.MIN_VALUE, key - 1);
            case LESS_OR_EQUAL -> new Bounds(subject, Long.MIN_VALUE, key);
            case GREATER -> key == Long.MAX_VALUE ? null : new Bounds(subject, key + 1, Long.MAX_VALUE);
            case GREATER_OR_EQUAL -> new Bounds(subject, key, Long.MAX_VALUE);
            default -> null;
        };
    }

    /** What these and other bounds on the same subject say together. */
    Bounds and(Bounds other) {
        return new Bounds(subject, /* min= */ Math.max(min, other.min), /* max= */ Math.min(max, other.max));
    }

    RangeCheck range() {
        return RangeCheck.between(min, max);
    }
}
