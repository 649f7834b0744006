package dev.tenon.execute.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Chunks;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.execute.stream.BoundedEvaluator;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Projector;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.type.Storage;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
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

    /** Several columns, not made canonical, read lazily a chunk at a time. */
    Stream<Batch> batches(List<Column> keys) {
        int[] positions = Layouts.positions(keys, layout);
        return chunks.stream().map(chunk -> {
            scheduler.check();
            return chunk.read().project(positions);
        });
    }

    /**
     * Passes {@code use} a reader of the values of some expressions, in the columns {@code names}. It is not called if an expression
     * fails, which is no error of the query: the join may never compute it for that row.
     */
    void withComputed(
            List<Expression> values, List<Column> names, OperatorContext context, Consumer<BuildKeyReader> use) {
        Projector projector = new Projector(values, layout, context.environment());
        ChunkStore store = context.newStore("the keys of a runtime filter");
        List<Chunk> computed = new ArrayList<>();
        try (BoundedEvaluator evaluator = new BoundedEvaluator(layout.size(), context)) {
            for (Chunk chunk : chunks) {
                scheduler.check();
                evaluator.start(chunk.read());
                while (evaluator.hasNext()) {
                    Batch slice;
                    try {
                        slice = evaluator.next(projector::project);
                    } catch (TenonException failedForSomeRow) {
                        scheduler.check();
                        return;
                    }
                    BatchSplitter.split(slice).forEach(part -> computed.add(store.add(part.copy())));
                }
            }
            use.accept(new BuildKeyReader(computed, names, scheduler));
        } finally {
            computed.forEach(Chunk::free);
        }
    }

    boolean hasNull(Column key) {
        return values(key)
                .anyMatch(values -> values.nulls() != null
                        && IntStream.range(0, values.size()).anyMatch(values::isNull));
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
        return Keys.canonicalType(key.type()).storage() == Storage.LONG ? abbreviatedRange(key) : null;
    }

    /** The minimum and maximum of the {@linkplain Keys#abbreviated abbreviated} values. */
    LongRange abbreviatedRange(Column key) {
        return ranges.computeIfAbsent(key, this::findRange);
    }

    private LongRange findRange(Column key) {
        AtomicReference<LongRange> all = new AtomicReference<>(LongRange.EMPTY);
        scheduler.forRanges(chunks.size(), CHUNKS_PER_TASK, (from, to) -> {
            for (Chunk chunk : chunks.subList(from, to)) {
                all.accumulateAndGet(LongRange.of(Keys.abbreviated(read(chunk, key), Scratch.HEAP)), LongRange::union);
            }
        });
        return requireNonNull(all.get());
    }

    private Vector read(Chunk chunk, Column key) {
        scheduler.check();
        return Keys.canonical(key.type(), chunk.read().column(Layouts.position(key, layout)), Scratch.HEAP);
    }
}
