package dev.tenon.vector;

import static java.util.Objects.requireNonNull;

import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A batch of rows stored by column, like Trino's {@code Page} or DuckDB's {@code DataChunk}.
 *
 * <p>Materialization is late. Filters and joins only attach a selection vector to a column, and {@link #column}
 * fetches the values on first use; so a column that passes through several joins is copied once.
 *
 * <p>A batch borrows its arrays from its producer, and is valid until that is asked for the next. It belongs to one thread,
 * unless it was made from whole vectors or by {@link #copy}.
 */
public final class Batch {
    /** The size that sources aim at. A batch of wide rows has fewer rows, since a batch in flight cannot spill. */
    public static final int TARGET_BYTES = 1 << 20;

    /** Up to this many columns, a batch of the default size stays within {@link #TARGET_BYTES}. */
    private static final int MAX_NARROW_COLUMNS = 64;

    /** About the size of one array in a batch of very many columns. */
    private static final int BYTES_PER_COLUMN_ARRAY = 2 << 10;

    /** No rows and no columns. */
    public static final Batch EMPTY = of(0, List.of());

    private final int size;
    private final Slot[] slots;

    private Batch(int size, Slot[] slots) {
        this.size = size;
        this.slots = slots;
    }

    public static Batch of(int size, List<Vector> columns) {
        Slot[] slots = new Slot[columns.size()];
        for (int index = 0; index < slots.length; index++) {
            slots[index] = new Slot(columns.get(index), null);
        }
        return new Batch(size, slots);
    }

    /** Concatenates batches into materialized vectors that borrow nothing. */
    public static Batch concatenate(List<Type> types, List<Batch> parts) {
        List<Vector> columns = IntStream.range(0, types.size())
                .mapToObj(column -> Vectors.concatenate(
                        types.get(column),
                        parts.stream().map(part -> part.column(column)).toList()))
                .toList();
        return of(Capacity.checked(parts.stream().mapToLong(Batch::size).sum()), columns);
    }

    public int size() {
        return size;
    }

    public int columnCount() {
        return slots.length;
    }

    public Vector column(int index) {
        Slot slot = slots[index];
        Selection selection = slot.selection;
        if (selection != null) {
            slot.vector = selection.gatherFrom(slot.vector, size);
            slot.selection = null;
        }
        return slot.vector;
    }

    public List<Vector> columns() {
        Vector[] vectors = new Vector[slots.length];
        for (int index = 0; index < slots.length; index++) {
            vectors[index] = column(index);
        }
        return Arrays.asList(vectors);
    }

    /** The given rows, in the given order. The array is borrowed for as long as the result is used. */
    public Batch select(int[] rows, int count, Scratch scratch) {
        Selection direct = new Selection(rows, false, scratch);
        Slot[] selected = new Slot[slots.length];
        for (int index = 0; index < slots.length; index++) {
            Slot slot = slots[index];
            Selection selection = slot.selection == null ? direct : composed(index, selected, direct, count);
            selected[index] = new Slot(slot.vector, selection);
        }
        return new Batch(count, selected);
    }

    /** As {@link #select}, but {@link Rows#NONE} gives a row of NULLs. The batch's vectors each have at least one row. */
    public Batch selectOrNull(int[] rows, int count, Scratch scratch) {
        Selection padded = new Selection(rows, true, scratch);
        Slot[] selected = new Slot[slots.length];
        Arrays.setAll(selected, index -> new Slot(column(index), padded));
        return new Batch(count, selected);
    }

    /** {@code count} rows of NULLs, with the same columns. Each of the batch's vectors must have at least one row. */
    public Batch nullRows(int count, Scratch scratch) {
        int[] rows = scratch.ints(count);
        Arrays.fill(rows, 0, count, Rows.NONE);
        return selectOrNull(rows, count, scratch);
    }

    public Batch slice(int firstRow, int count, Scratch scratch) {
        return count == size ? this : select(Rows.range(firstRow, count, scratch), count, scratch);
    }

    /** The given columns, in the given order. */
    public Batch project(int[] indexes) {
        Slot[] projected = new Slot[indexes.length];
        for (int index = 0; index < indexes.length; index++) {
            projected[index] = slots[indexes[index]];
        }
        return new Batch(size, projected);
    }

    /** This batch's columns, then those of another with as many rows. */
    public Batch appendColumns(Batch other) {
        Slot[] both = Arrays.copyOf(slots, slots.length + other.slots.length);
        System.arraycopy(other.slots, 0, both, slots.length, other.slots.length);
        return new Batch(size, both);
    }

    /** A batch that borrows nothing. */
    public Batch copy() {
        Slot[] copies = new Slot[slots.length];
        Arrays.setAll(copies, index -> new Slot(copyOf(index), null));
        return new Batch(size, copies);
    }

    /** The memory that keeping a {@link #copy} costs. */
    public long retainedBytes() {
        long bytes = 0;
        for (Slot slot : slots) {
            bytes += Slot.OVERHEAD_BYTES + slot.vector.retainedBytes();
        }
        return bytes;
    }

    /**
     * The string and nested columns that can make a row wide. Gathering them copies no bytes, and the other columns stay
     * ungathered.
     */
    List<Vector> stringColumns() {
        List<Vector> strings = new ArrayList<>();
        for (int index = 0; index < slots.length; index++) {
            Vector vector = slots[index].vector;
            if (vector instanceof BytesVector
                    || vector instanceof NestedVector
                    || (vector instanceof DictionaryVector coded && !coded.hasFewShortEntries())) {
                strings.add(column(index));
            }
        }
        return strings;
    }

    /** The most rows that a batch of so many columns should have, whatever the values. */
    public static int maxRows(int columns) {
        return columns <= MAX_NARROW_COLUMNS ? Integer.MAX_VALUE : rowsThatFit(1, (long) Long.BYTES * columns);
    }

    /**
     * For the choice of a number of threads, the size of a row that costs a thread as much memory as the arrays of a batch
     * with so many columns do.
     */
    public static long equivalentRowBytes(int columns) {
        return (long) BYTES_PER_COLUMN_ARRAY * columns;
    }

    private Vector copyOf(int index) {
        Slot slot = slots[index];
        return slot.selection == null || slot.selection.padded()
                ? column(index).copy()
                : slot.vector.copy(slot.selection.rows(), size);
    }

    /** Composes two selections. Columns from one source share a selection, which is composed only once. */
    private Selection composed(int index, Slot[] selected, Selection direct, int count) {
        Selection earlier = requireNonNull(slots[index].selection);
        for (int other = index - 1; other >= 0; other--) {
            if (earlier.equals(slots[other].selection)) {
                return requireNonNull(selected[other].selection);
            }
        }
        int[] rows = Rows.gather(earlier.rows(), direct.rows(), count, direct.scratch());
        return new Selection(rows, earlier.padded(), direct.scratch());
    }

    /** A column: a vector, and the selection of its rows if that has not been applied yet. */
    private static final class Slot {
        /** This object, its vector and their arrays' headers. */
        static final int OVERHEAD_BYTES = 96;

        Vector vector;

        @Nullable
        Selection selection;

        Slot(Vector vector, @Nullable Selection selection) {
            this.vector = vector;
            this.selection = selection;
        }
    }

    private record Selection(int[] rows, boolean padded, Scratch scratch) {
        Vector gatherFrom(Vector vector, int count) {
            return padded ? Vectors.gatherOrNull(vector, rows, count, scratch) : vector.gather(rows, count, scratch);
        }
    }

    /**
     * The number of rows in a batch of {@link #TARGET_BYTES}, if {@code rows} rows take {@code bytes}. At least 1.
     */
    public static int rowsThatFit(long rows, long bytes) {
        return Math.max(1, (int) ((double) TARGET_BYTES * rows / Math.max(1, bytes)));
    }
}
