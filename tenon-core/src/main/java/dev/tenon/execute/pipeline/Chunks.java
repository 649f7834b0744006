package dev.tenon.execute.pipeline;

import dev.tenon.memory.Reservation;
import dev.tenon.spill.Chunk;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Concatenates and groups lists of chunks. */
public final class Chunks {
    /** The most that is read from disk between two appends. It bounds the unreserved memory of a load. */
    private static final long BYTES_PER_STEP = 2L << 20;

    /** G1 never moves a huge array, so a heap with enough free memory may have no contiguous room for a larger one. */
    private static final long MAX_STRING_ARRAY_BYTES =
            Math.min(Capacity.MAX, Runtime.getRuntime().maxMemory() / 6);

    private static final long MIN_HUGE_ARRAY_BYTES = Runtime.getRuntime().maxMemory() / 64;

    private Chunks() {}

    /** Whether one batch of whole vectors can hold the chunks, apart from the memory limit. */
    public static boolean fitInArrays(List<Chunk> chunks) {
        return Chunk.rows(chunks) < Capacity.MAX / 4
                && Arrays.stream(Chunk.stringBytes(chunks)).allMatch(bytes -> bytes < MAX_STRING_ARRAY_BYTES);
    }

    /** The {@link Chunk#stringBytes} of chunks with these types, by column. */
    public static long[] stringBytes(List<Chunk> chunks, List<Type> types) {
        long[] ofStrings = Chunk.stringBytes(chunks);
        long[] bytes = new long[types.size()];
        for (int column = 0, string = 0; string < ofStrings.length; column++) {
            bytes[column] = types.get(column).storage() == Storage.BYTES ? ofStrings[string++] : 0;
        }
        return bytes;
    }

    /**
     * Concatenates chunks into one materialized batch, and reserves its memory.
     *
     * @param reader {@link Chunk#read}, or {@link Chunk#take} if the chunks are needed no more
     */
    public static Batch load(
            List<Chunk> chunks,
            Function<Chunk, Batch> reader,
            List<Type> types,
            Reservation memory,
            Parallel parallel) {
        int rows = Capacity.checked(Chunk.rows(chunks));
        long expected = Chunk.bytes(chunks);
        memory.grow(expected);
        Parallel threads = rows < Morsels.ROWS ? Parallel.SERIAL : parallel;
        long[] stringBytes = stringBytes(chunks, types);
        VectorBuilder[] builders = new VectorBuilder[types.size()];
        // A huge array needs contiguous room, which a heap that is nearly full seldom has; so others spill more for a
        // moment.
        long largest = Arrays.stream(stringBytes).max().orElse(0);
        long slack = largest > MIN_HUGE_ARRAY_BYTES && memory.tryGrow(largest, null) ? largest : 0;
        threads.forEach(
                builders.length,
                column -> builders[column] = VectorBuilder.of(types.get(column), rows, stringBytes[column]));
        for (List<Chunk> step : groups(chunks, Chunk::bytes, BYTES_PER_STEP)) {
            List<Batch> batches = step.stream().map(reader).toList();
            threads.forEach(
                    builders.length, column -> batches.forEach(batch -> builders[column].append(batch.column(column))));
        }
        Batch whole =
                Batch.of(rows, Stream.of(builders).map(VectorBuilder::build).toList());
        memory.grow(whole.retainedBytes() - expected - slack);
        return whole;
    }

    /** Splits the list into consecutive groups whose weight is at most {@code limit}, or that are one chunk. */
    public static List<List<Chunk>> groups(List<Chunk> chunks, ToLongFunction<Chunk> weight, long limit) {
        List<List<Chunk>> groups = new ArrayList<>();
        int first = 0;
        long total = 0;
        for (int index = 0; index < chunks.size(); index++) {
            long more = weight.applyAsLong(chunks.get(index));
            if (index > first && total + more > limit) {
                groups.add(chunks.subList(first, index));
                first = index;
                total = 0;
            }
            total += more;
        }
        if (first < chunks.size()) {
            groups.add(chunks.subList(first, chunks.size()));
        }
        return groups;
    }
}
