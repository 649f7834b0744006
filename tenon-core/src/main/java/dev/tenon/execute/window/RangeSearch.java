package dev.tenon.execute.window;

import dev.tenon.expression.Expression;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowFrame;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/**
 * Finds one bound of a {@code RANGE n PRECEDING} or {@code FOLLOWING} frame for consecutive rows, by scanning from the
 * previous row's bound. Bounds nearly always advance, so the total time is linear. They can move back, as when March 30
 * and 31 minus a month are both February 28.
 */
final class RangeSearch {
    /** A page starts this far before the wanted row, since each search looks back too. */
    private static final int LOOK_BACK = 64;

    private final int size;
    private final int step;
    private final SortKey order;
    private final boolean isEnd;
    private final Type type;
    private final SortedRows.Reader keyReader;
    private final SortedRows.Reader limitReader;
    private Vector limits = new LongVector(0, new long[0], null);
    private Vector page = limits;
    private int pageStart;
    private int position;

    RangeSearch(SortedRows sorted, WindowFrame.Bound bound, boolean isEnd) {
        this.size = sorted.size();
        this.step = sorted.step();
        this.order = sorted.window().order().get(0);
        this.isEnd = isEnd;
        List<Expression> keyAndLimit = bound.keyAndLimit(order.column(), order.descending());
        this.type = keyAndLimit.get(0).type();
        this.keyReader = sorted.newReader(keyAndLimit.subList(0, 1));
        this.limitReader = sorted.newReader(keyAndLimit.subList(1, 2));
    }

    /** Prepares for these rows, which {@link #find} counts from 0. */
    void begin(int first, int count) {
        limits = canonical(limitReader.read(first, count));
    }

    /** The position of the frame's first row, or past its last. From a NULL key, any distance reaches only the other NULLs. */
    int find(int row, int partitionStart, int partitionEnd) {
        position = Math.max(partitionStart, Math.min(position, partitionEnd));
        while (position > partitionStart && !isBefore(position - 1, row)) {
            position--;
        }
        while (position < partitionEnd && isBefore(position, row)) {
            position++;
        }
        return position;
    }

    private boolean isBefore(int candidate, int row) {
        if (candidate < pageStart || candidate - pageStart >= page.size()) {
            pageStart = Math.max(0, candidate - Math.min(LOOK_BACK, step / 2));
            page = canonical(keyReader.read(pageStart, Math.min(step, size - pageStart)));
        }
        int key = candidate - pageStart;
        int comparison;
        if (page.isNull(key) || limits.isNull(row)) {
            comparison = Boolean.compare(page.isNull(key), limits.isNull(row)) * (order.nullsFirst() ? -1 : 1);
        } else {
            comparison =
                    order.descending() ? Keys.compare(limits, row, page, key) : Keys.compare(page, key, limits, row);
        }
        return isEnd ? comparison <= 0 : comparison < 0;
    }

    private Vector canonical(Batch values) {
        return Keys.canonical(type, values.column(0), Scratch.HEAP);
    }
}
