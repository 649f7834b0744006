package dev.tenon.execute.pipeline;

import dev.tenon.memory.Reservation;
import dev.tenon.spill.Chunk;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works on lists of chunks. */
public final class Chunks {
    /** How much is read back before it is copied on; it bounds the memory that nothing has reserved. */
    private static final long BYTES_PER_STEP = 2L << 20;

    private Chunks() {}

    /** Whether one batch of whole vectors can hold the chunks, memory aside. */
    public static boolean fitInArrays(List<Chunk> chunks, int columns) {
        return Chunk.rows(chunks) < Capacity.MAX / 4
                && IntStream.range(0, columns).allMatch(column -> columnBytes(chunks, column) < Capacity.MAX);
    }

    /**
     * Joins chunks into one batch of whole vectors, and reserves its memory.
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
        VectorBuilder[] builders = new VectorBuilder[types.size()];
        threads.forEach(
                builders.length,
                column -> builders[column] = VectorBuilder.of(types.get(column), rows, columnBytes(chunks, column)));
        for (List<Chunk> step : groups(chunks, Chunk::bytes, BYTES_PER_STEP)) {
            List<Batch> batches = step.stream().map(reader).toList();
            threads.forEach(
                    builders.length, column -> batches.forEach(batch -> builders[column].append(batch.column(column))));
        }
        Batch whole =
                Batch.of(rows, Stream.of(builders).map(VectorBuilder::build).toList());
        memory.grow(whole.retainedBytes() - expected);
        return whole;
    }

    /** Cuts chunks into runs that each weigh at most {@code limit}, or are one chunk. */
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

    private static long columnBytes(List<Chunk> chunks, int column) {
        return chunks.stream().mapToLong(chunk -> chunk.bytes(column)).sum();
    }
}
