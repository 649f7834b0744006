package dev.tenon.catalog.source;

import dev.tenon.type.ValueRange;
import dev.tenon.vector.Vector;
import java.util.List;

/** What a file tells about one field of a split, beyond its range: bounds for each page, and a Bloom filter. Each call reads the file. */
public interface SkippingIndex {
    /** Guaranteed bounds on the values in the split's rows from {@code firstRow} up to {@code endRow}. */
    record Page(long firstRow, long endRow, ValueRange range) {}

    /** In the order of their rows; none if their bounds are unknown. */
    List<Page> pages();

    /** False only if no row has any of these values, which are of the field's type and not NULL. */
    boolean mayContainAny(Vector values);

    /** The index of a split that has only the rows from {@code from} up to {@code to}. */
    default SkippingIndex within(long from, long to) {
        SkippingIndex whole = this;
        return new SkippingIndex() {
            @Override
            public List<Page> pages() {
                return whole.pages().stream()
                        .filter(page -> page.endRow() > from && page.firstRow() < to)
                        .map(page -> new Page(
                                Math.max(from, page.firstRow()) - from,
                                Math.min(to, page.endRow()) - from,
                                page.range()))
                        .toList();
            }

            @Override
            public boolean mayContainAny(Vector values) {
                return whole.mayContainAny(values);
            }
        };
    }
}
