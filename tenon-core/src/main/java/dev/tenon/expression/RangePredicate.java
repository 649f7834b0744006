package dev.tenon.expression;

import dev.tenon.function.RangeCheck;
import dev.tenon.type.Storage;
import dev.tenon.type.Values;
import org.jspecify.annotations.Nullable;

/** The predicate {@code min <= operand <= max}, for an operand whose canonical key is one {@code long}. */
record RangePredicate(Expression operand, long min, long max) {
    /** The range of a comparison between such an operand and a constant; null for any other condition. */
    static @Nullable RangePredicate of(Expression condition) {
        if (!(condition instanceof Comparison comparison)) {
            return null;
        }
        if (comparison.left() instanceof Literal && !(comparison.right() instanceof Literal)) {
            return of(comparison.mirrored());
        }
        Expression operand = comparison.left();
        Storage storage = operand.type().storage();
        if (!(comparison.right() instanceof Literal literal)
                || literal.value() == null
                || (storage != Storage.LONG && storage != Storage.DOUBLE)) {
            return null;
        }
        long key = storage == Storage.DOUBLE
                ? Values.sortable(((Number) literal.value()).doubleValue())
                : Values.toLong(literal.type(), literal.value());
        return switch (comparison.operator()) {
            case EQUAL -> new RangePredicate(operand, key, key);
            case LESS -> key == Long.MIN_VALUE ? null : new RangePredicate(operand, Long.MIN_VALUE, key - 1);
            case LESS_OR_EQUAL -> new RangePredicate(operand, Long.MIN_VALUE, key);
            case GREATER -> key == Long.MAX_VALUE ? null : new RangePredicate(operand, key + 1, Long.MAX_VALUE);
            case GREATER_OR_EQUAL -> new RangePredicate(operand, key, Long.MAX_VALUE);
            default -> null;
        };
    }

    /** The intersection with another range on the same operand. */
    RangePredicate and(RangePredicate other) {
        return new RangePredicate(operand, /* min= */ Math.max(min, other.min), /* max= */ Math.min(max, other.max));
    }

    RangeCheck range() {
        return RangeCheck.between(min, max);
    }
}
