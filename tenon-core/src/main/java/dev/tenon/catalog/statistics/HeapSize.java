package dev.tenon.catalog.statistics;

import dev.tenon.expression.Expression;
import dev.tenon.expression.InList;
import dev.tenon.expression.Literal;
import dev.tenon.type.ValueRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Estimates of the heap that objects retain, for weighing cached values. */
public final class HeapSize {
    /** A boxed number, date or other small object with the reference to it. */
    private static final int OBJECT_BYTES = 40;

    private HeapSize() {}

    /** Of a SQL value in its Java form, or of a name. */
    public static long ofValue(@Nullable Object value) {
        if (value instanceof String text) {
            return OBJECT_BYTES + (long) Character.BYTES * text.length();
        }
        return value == null ? 0 : OBJECT_BYTES + (value instanceof byte[] bytes ? bytes.length : 0);
    }

    public static long ofRange(ValueRange range) {
        return OBJECT_BYTES + ofValue(range.min()) + ofValue(range.max());
    }

    public static long ofNames(List<String> names) {
        return names.stream().mapToLong(HeapSize::ofValue).sum();
    }

    static long ofExpression(Expression expression) {
        long bytes = 2L * OBJECT_BYTES + (expression instanceof Literal literal ? ofValue(literal.value()) : 0);
        for (Expression child : expression.children()) {
            bytes += ofExpression(child);
        }
        return expression instanceof InList list
                ? bytes
                        + list.constants().stream()
                                .mapToLong(HeapSize::ofExpression)
                                .sum()
                : bytes;
    }
}
