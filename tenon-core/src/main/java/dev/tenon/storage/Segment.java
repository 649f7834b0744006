package dev.tenon.storage;

import dev.tenon.catalog.Split;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Ranges;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows of an in-memory table, column by column, with each column's range. Immutable, and never empty. */
record Segment(int size, List<Part> parts) implements Split {
    /** Few enough that threads finish together and no array is humongous to the collector. */
    static final int ROWS = 1 << 16;

    record Part(StoredColumn values, boolean @Nullable [] nulls, ValueRange range) implements Serializable {}

    static Segment of(List<Field> fields, List<Batch> batches) {
        List<Part> parts = new ArrayList<>();
        for (int field = 0; field < fields.size(); field++) {
            int column = field;
            Type type = fields.get(field).type();
            Vector whole = Vectors.concatenate(
                    type, batches.stream().map(batch -> batch.column(column)).toList());
            ValueRange range = Ranges.of(type, whole);
            parts.add(new Part(StoredColumn.of(whole), range.mayHaveNulls() ? whole.nulls() : null, range));
        }
        return new Segment(batches.stream().mapToInt(Batch::size).sum(), List.copyOf(parts));
    }

    @Override
    public long rowCount() {
        return size;
    }

    @Override
    public ValueRange range(int field) {
        return parts.get(field).range();
    }

    /** As {@link StoredColumn#read}, with the NULL flags. */
    Vector read(int field, int first, int[] rows, int count, boolean dense, Scratch scratch) {
        Part part = parts.get(field);
        Vector values = part.values().read(first, rows, count, dense, scratch);
        boolean[] nulls = part.nulls();
        if (nulls == null) {
            return values;
        }
        if (!dense) {
            return values.withNulls(Nulls.gather(nulls, Rows.shifted(rows, count, first, scratch), count, scratch));
        }
        boolean[] flags = scratch.booleans(count);
        System.arraycopy(nulls, first, flags, 0, count);
        return values.withNulls(flags);
    }

    Batch readAll() {
        return Batch.of(
                size,
                IntStream.range(0, parts.size())
                        .mapToObj(field -> read(field, 0, Rows.ascending(size), size, true, Scratch.HEAP))
                        .toList());
    }

    long retainedBytes() {
        return parts.stream()
                .mapToLong(part -> part.values().retainedBytes() + (part.nulls() == null ? 0 : size))
                .sum();
    }
}
