package dev.tenon.execute.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.pipeline.Chunks;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.expression.Column;
import dev.tenon.spill.Chunk;
import dev.tenon.type.Storage;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads key columns from the collected chunks of a build side, to build runtime filters. One thread uses it. */
public final class BuildKeyReader {
    /** Enough chunks to be worth handing to another thread. */
    private static final int CHUNKS_PER_TASK = 64;

    private final List<Chunk> chunks;
    private final long count;
    private final List<Column> layout;
    private final Scheduler scheduler;
    private final Map<Column, LongRange> ranges = new HashMap<>();

    public BuildKeyReader(List<Chunk> chunks, List<Column> layout, Scheduler scheduler) {
        this.chunks = chunks;
        this.count = Chunk.rows(chunks);
        this.layout = layout;
        this.scheduler = scheduler;
    }

    long count() {
        return count;
    }

    /** The canonical values, read lazily a chunk at a time. */
    Stream<Vector> values(Column key) {
        return chunks.stream().map(chunk -> read(chunk, key));
    }

    /** The bytes of string data that {@link #whole} would hold. */
    long stringBytes(Column key) {
        return Chunks.stringBytes(chunks, Layouts.types(layout))[Layouts.position(key, layout)];
    }

    /** All values in one vector, not made canonical. */
    Vector whole(Column key) {
        VectorBuilder values = VectorBuilder.of(key.type(), Capacity.checked(count));
        chunks.forEach(chunk -> values.append(chunk.read().column(Layouts.position(key, layout))));
        return values.build();
    }

    /** The minimum and maximum, or null unless the type's canonical values are longs. */
    public @Nullable LongRange range(Column key) {
        return Keys.canonicalType(key.type()).storage() == Storage.LONG
                ? ranges.computeIfAbsent(key, this::findRange)
                : null;
    }

    private LongRange findRange(Column key) {
        AtomicReference<LongRange> all = new AtomicReference<>(LongRange.EMPTY);
        scheduler.forRanges(chunks.size(), CHUNKS_PER_TASK, (from, to) -> {
            for (Chunk chunk : chunks.subList(from, to)) {
                all.accumulateAndGet(LongRange.of((LongVector) read(chunk, key)), LongRange::union);
            }
        });
        return requireNonNull(all.get());
    }

    private Vector read(Chunk chunk, Column key) {
        scheduler.check();
        return Keys.canonical(key.type(), chunk.read().column(Layouts.position(key, layout)), Scratch.HEAP);
    }
}
