package dev.tenon.catalog.statistics;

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
 * Reads some columns of a Bernoulli sample of a table, from its {@link SampledSplit}s. The seed is fixed, so every pass
 * selects the same rows. A column that outgrows its byte limit drops every other value, and doubles its stride.
 */
final class RowSampler {
    /** Enough to see some sixty repeats in a column of two million values, and so to count those to within an eighth. */
    static final int ROWS = 16_384;

    /** Holds all sampled rows of strings that average up to about 250 bytes. */
    private static final long MAX_COLUMN_BYTES = 4 << 20;

    private static final long MAX_PASS_BYTES = 16 << 20;

    private final SplittableRandom random = new SplittableRandom(0);
    private final Scratch scratch = new Scratch();
    private final Reservation memory;
    private final long maxColumnBytes;
    private final List<ColumnBuilder> builders = new ArrayList<>();
    private final int[] rows = new int[SampledSplit.BLOCK_ROWS];
    private int rowsSampled;
    private long rowsScanned;

    /**
     * How many rows a pass selected, out of how many that it scanned, whether it selected every row of the table, and
     * whether it took them partition by partition.
     */
    record Extent(int rowsSampled, long rowsScanned, boolean isWholeTable, boolean isStratified) {}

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
        List<SampledSplit> splits = SampledSplit.choose(source.splits(), ROWS);
        boolean isWholeTable = splits.size() == source.splits().size();
        try (TableReader reader = source.newReader(fields, memory)) {
            for (SampledSplit split : splits) {
                isWholeTable &= sampler.sampleSplit(reader, split) && split.rate() >= 1 && split.step() == 1;
            }
        }
        boolean isStratified = splits.stream()
                .anyMatch(split ->
                        !split.split().partition().equals(splits.get(0).split().partition()));
        return new Result(
                new Extent(sampler.rowsSampled, sampler.rowsScanned, isWholeTable, isStratified),
                sampler.builders.stream().map(ColumnBuilder::build).toList());
    }

    /** Returns whether it reached the end of the split. */
    private boolean sampleSplit(TableReader reader, SampledSplit split) {
        reader.open(split.split());
        int row = 0;
        // A split's row count may be too low an estimate; the sample must still fit in one batch.
        while (row < SampledSplit.MAX_ROWS && rowsSampled + SampledSplit.BLOCK_ROWS <= Rows.MAX_BATCH_SIZE) {
            int window = reader.advance(SampledSplit.BLOCK_ROWS - row % SampledSplit.BLOCK_ROWS);
            if (window == 0) {
                return true;
            } else if (split.reads(row)) {
                sampleWindow(reader, window, split.rate());
            }
            row += window;
        }
        return false;
    }

    private void sampleWindow(TableReader reader, int window, double rate) {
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
            int[] kept = IntStream.iterate(
                            Math.floorMod(-rowsSampled, stride), row -> row < window.size(), row -> row + stride)
                    .toArray();
            return window.gather(kept, kept.length, Scratch.HEAP);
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
