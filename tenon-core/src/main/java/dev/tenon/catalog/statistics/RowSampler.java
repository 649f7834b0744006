package dev.tenon.catalog.statistics;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Reads some columns of a Bernoulli sample of a table, from a few evenly spaced splits. The seed is fixed, so every pass
 * selects the same rows. A column that outgrows its byte limit drops every other value, and doubles its stride.
 */
final class RowSampler {
    /** Enough to see some sixty repeats in a column of two million values, and so to count those to within an eighth. */
    static final int ROWS = 16_384;

    /** Each split costs a pass over its pages. */
    private static final int MAX_SPLITS = 4;

    /** A compressed text file is one split, however long. */
    private static final int MAX_ROWS_PER_SPLIT = 1 << 17;

    private static final int WINDOW_ROWS = 8192;

    /** Holds all sampled rows of strings that average up to about 250 bytes. */
    private static final long MAX_COLUMN_BYTES = 4 << 20;

    private static final long MAX_PASS_BYTES = 16 << 20;

    private final SplittableRandom random = new SplittableRandom(0);
    private final Scratch scratch = new Scratch();
    private final Reservation memory;
    private final long maxColumnBytes;
    private final List<ColumnBuilder> builders = new ArrayList<>();
    private int rowsSampled;
    private long rowsScanned;

    /** How many rows a pass selected, out of how many that it scanned, and whether it selected every row of the table. */
    record Extent(int rowsSampled, long rowsScanned, boolean isWholeTable) {}

    record Result(Extent extent, List<SampledColumn> columns) {}

    private RowSampler(List<Type> types, Reservation memory) {
        this.memory = memory;
        this.maxColumnBytes = Math.min(MAX_COLUMN_BYTES, MAX_PASS_BYTES / Math.max(1, types.size()));
        types.forEach(type -> builders.add(new ColumnBuilder(type)));
    }

    /** The reader's buffers and the growing columns are reserved from {@code memory}, which the caller closes. */
    static Result read(TableSource source, List<Integer> fields, Reservation memory) {
        List<Field> all = source.fields();
        RowSampler sampler = new RowSampler(
                fields.stream().map(field -> all.get(field).type()).toList(), memory);
        List<Split> splits = evenlySpaced(source.splits());
        long candidates = splits.stream()
                .mapToLong(split -> Math.min(split.rowCount(), MAX_ROWS_PER_SPLIT))
                .sum();
        double rate = (double) ROWS / Math.max(1, candidates);
        boolean isWholeTable = rate >= 1 && splits.size() == source.splits().size();
        try (TableReader reader = source.newReader(fields, memory)) {
            for (Split split : splits) {
                reader.open(split);
                isWholeTable &= sampler.sampleSplit(reader, rate);
            }
        }
        return new Result(
                new Extent(sampler.rowsSampled, sampler.rowsScanned, isWholeTable),
                sampler.builders.stream().map(ColumnBuilder::build).toList());
    }

    /** A table of many small splits gives more of them, since together they cost no more. */
    private static List<Split> evenlySpaced(List<? extends Split> splits) {
        long rows = splits.stream().mapToLong(Split::rowCount).sum();
        int count = Math.min(splits.size(), rows <= ROWS ? MAX_SPLITS * MAX_SPLITS : MAX_SPLITS);
        return IntStream.range(0, count)
                .<Split>mapToObj(index -> splits.get((int) ((2L * index + 1) * splits.size() / (2L * count))))
                .toList();
    }

    /** Returns whether it reached the end of the split. */
    private boolean sampleSplit(TableReader reader, double rate) {
        long end = rowsScanned + MAX_ROWS_PER_SPLIT;
        // A split's row count may be too low an estimate; the sample must still fit in one batch.
        while (rowsScanned < end && rowsSampled + WINDOW_ROWS <= Rows.MAX_BATCH_SIZE) {
            int window = reader.advance((int) Math.min(WINDOW_ROWS, end - rowsScanned));
            if (window == 0) {
                return true;
            }
            sampleWindow(reader, window, rate);
        }
        return false;
    }

    private void sampleWindow(TableReader reader, int window, double rate) {
        int[] rows = new int[window];
        int count = 0;
        for (int row = 0; row < window; row++) {
            rows[count] = row;
            count += random.nextDouble() < rate ? 1 : 0;
        }
        for (int column = 0; count > 0 && column < builders.size(); column++) {
            scratch.reset();
            builders.get(column).append(reader.read(column, rows, count, scratch));
        }
        rowsSampled += count;
        rowsScanned += window;
    }

    private final class ColumnBuilder {
        private final Type type;
        private VectorBuilder values;
        private int stride = 1;
        private long bytes;

        ColumnBuilder(Type type) {
            this.type = type;
            this.values = VectorBuilder.of(type, 0);
        }

        /** Takes the values of the rows that follow the {@link #rowsSampled} so far. One value is kept, however long. */
        void append(Vector window) {
            Vector kept = onStride(window);
            while (bytes + bytesOf(kept) > maxColumnBytes && values.size() + kept.size() > 1) {
                doubleStride();
                kept = onStride(window);
            }
            add(kept);
        }

        SampledColumn build() {
            return new SampledColumn(values.build(), stride);
        }

        private void doubleStride() {
            SampledColumn column = build();
            stride *= 2;
            memory.shrink(bytes);
            bytes = 0;
            values = VectorBuilder.of(type, 0);
            add(column.atStride(stride, column.sizeAt(stride)));
        }

        private void add(Vector vector) {
            long added = bytesOf(vector);
            memory.grow(added);
            bytes += added;
            values.append(vector);
        }

        private Vector onStride(Vector window) {
            if (stride == 1) {
                return window;
            }
            int[] rows = IntStream.iterate(
                            Math.floorMod(-rowsSampled, stride), row -> row < window.size(), row -> row + stride)
                    .toArray();
            return window.gather(rows, rows.length, Scratch.HEAP);
        }

        /** Strings count at their full length even in a dictionary, since a later plain window expands them. */
        private long bytesOf(Vector vector) {
            return (long) Long.BYTES * vector.size()
                    + (type.storage() == Storage.BYTES
                            ? BytesVector.of(vector, Scratch.HEAP).totalLength()
                            : 0);
        }
    }
}
