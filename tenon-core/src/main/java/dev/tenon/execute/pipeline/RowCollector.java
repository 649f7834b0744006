package dev.tenon.execute.pipeline;

import dev.tenon.memory.Reservation;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Keeps rows in memory, in the order of their morsels. It may be told that only the first so many matter: then it drops
 * the morsels past them, and stops the threads that are in those.
 */
public final class RowCollector implements Sink, Sink.Writer {
    private final Reservation memory;
    private final long wantedRows;
    private final NavigableMap<Integer, Morsel> morsels = new TreeMap<>();
    private long rows;
    private volatile int firstUnwantedMorsel = Integer.MAX_VALUE;

    private static final class Morsel {
        final List<Batch> batches = new ArrayList<>();
        long rows;
        long bytes;
    }

    public RowCollector(Reservation memory) {
        this(memory, Long.MAX_VALUE);
    }

    public RowCollector(Reservation memory, long wantedRows) {
        this.memory = memory;
        this.wantedRows = wantedRows;
    }

    @Override
    public Writer newWriter() {
        return this;
    }

    @Override
    public boolean keepsOrder() {
        return wantedRows != Long.MAX_VALUE;
    }

    @Override
    public boolean wants(int morsel) {
        return morsel < firstUnwantedMorsel && wantedRows > 0;
    }

    @Override
    public void accept(int morsel, Batch batch) {
        add(morsel, batch.copy());
    }

    /** Hands over all rows. They stay reserved until {@link #release}. */
    public synchronized List<Batch> takeBatches() {
        List<Batch> batches = morsels.values().stream()
                .flatMap(morsel -> morsel.batches.stream())
                .toList();
        morsels.clear();
        return batches;
    }

    /** Hands over all rows as one batch of whole vectors. They stay reserved until {@link #release}. */
    public Batch takeAsOne(List<Type> types, Parallel parallel) {
        return concatenate(takeBatches(), types, memory, parallel);
    }

    public void release() {
        memory.close();
    }

    /** Joins batches into one, whose memory takes the place of theirs in the reservation. */
    public static Batch concatenate(List<Batch> batches, List<Type> types, Reservation memory, Parallel parallel) {
        int size = Capacity.checked(batches.stream().mapToLong(Batch::size).sum());
        long before = batches.stream().mapToLong(Batch::retainedBytes).sum();
        memory.grow(before);
        Vector[] columns = new Vector[types.size()];
        (size < Morsels.ROWS ? Parallel.SERIAL : parallel).forEach(columns.length, column -> {
            List<Vector> parts =
                    batches.stream().map(batch -> batch.column(column)).toList();
            columns[column] = Vectors.concatenate(types.get(column), parts);
        });
        Batch whole = Batch.of(size, List.of(columns));
        memory.grow(whole.retainedBytes() - 2 * before);
        return whole;
    }

    private synchronized void add(int number, Batch batch) {
        long bytes = batch.retainedBytes();
        memory.grow(bytes);
        Morsel morsel = morsels.computeIfAbsent(number, unused -> new Morsel());
        morsel.batches.add(batch);
        morsel.rows += batch.size();
        morsel.bytes += bytes;
        rows += batch.size();
        if (rows >= wantedRows) {
            dropSurplus();
        }
    }

    private void dropSurplus() {
        while (rows - morsels.lastEntry().getValue().rows >= wantedRows) {
            Morsel surplus = morsels.pollLastEntry().getValue();
            rows -= surplus.rows;
            memory.shrink(surplus.bytes);
        }
        firstUnwantedMorsel = morsels.lastKey();
    }
}
