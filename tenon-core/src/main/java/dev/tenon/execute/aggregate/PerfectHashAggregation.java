package dev.tenon.execute.aggregate;

import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Aggregates the rows whose one key lies in a dense range of integers, as a foreign key does. A key's offset in the range is
 * its group id, so no key is hashed, stored or partitioned. Each thread fills arrays for the whole range, and those are then
 * added up piece by piece. The groups leave in the order of their keys, which spares a join on them its cache misses.
 *
 * <p>The range is guessed from the first rows. The caller groups the rows outside it, which share no key with these.
 */
final class PerfectHashAggregation {
    /** Fewer groups stay in the cache under any index. */
    private static final int MIN_SPAN = 1 << 15;

    /** The most slots for each expected group. The first rows of a sorted key, in turn, span far fewer than its groups. */
    private static final double MAX_SLOTS_PER_GROUP = 4;

    private static final double MIN_SLOTS_PER_GROUP = 0.5;

    /** The slots of all threads must not cost more to clear and add up than the rows do to aggregate. */
    private static final double MAX_SLOTS_PER_ROW = 2;

    /** The range reaches this share of its span beyond the first keys, at either end. */
    private static final int MARGIN_DIVISOR = 128;

    /** The slots that are added up at a time. Their states fit in the cache. */
    private static final int SLOTS_PER_CHUNK = 1 << 12;

    /** One word of state, and its NULL flag. A wider state is reserved once it exists. */
    private static final int BYTES_PER_STATE = Long.BYTES + 1;

    private final AggregateLayout aggregateLayout;
    private final OperatorContext context;
    private final Reservation memory;
    private final long first;
    private final int span;

    /** The tables that no thread is filling at the moment. */
    private final Deque<Table> tables = new ConcurrentLinkedDeque<>();

    private final class Table {
        final long[] present = new long[(span + Long.SIZE - 1) / Long.SIZE];
        final Accumulators accumulators = aggregateLayout.newAccumulators();
        long reserved = bytesFor(span, aggregateLayout);

        Table() {
            memory.grow(reserved);
            accumulators.growEmpty(span);
        }

        void add(int[] groups, Batch arguments) {
            for (int row = 0; row < arguments.size(); row++) {
                present[groups[row] >>> 6] |= 1L << groups[row];
            }
            accumulators.add(groups, arguments);
            long more = Math.max(0, accumulators.retainedBytes() - reserved);
            memory.grow(more);
            reserved += more;
        }
    }

    private PerfectHashAggregation(
            AggregateLayout aggregateLayout, OperatorContext context, Reservation memory, long first, int span) {
        this.aggregateLayout = aggregateLayout;
        this.context = context;
        this.memory = memory;
        this.first = first;
        this.span = span;
    }

    /** Empty unless the first keys suggest a dense range, and the arrays of all threads may be pinned. */
    static Optional<PerfectHashAggregation> tryCreate(
            PhysicalAggregate aggregate, AggregateLayout aggregateLayout, Batch firstKeys, OperatorContext context) {
        LongRange seen = LongRange.of((LongVector) firstKeys.column(0));
        long margin = seen.span() / MARGIN_DIVISOR;
        double span = seen.span() + 2.0 * margin;
        int threads = context.scheduler().threads();
        if (span < Math.max(MIN_SPAN, MIN_SLOTS_PER_GROUP * aggregate.rows())
                || span > Math.min(Capacity.MAX / 2.0, MAX_SLOTS_PER_GROUP * aggregate.rows())
                || span * threads > MAX_SLOTS_PER_ROW * aggregate.input().rows()
                || seen.min() < Long.MIN_VALUE + margin
                || seen.max() > Long.MAX_VALUE - margin) {
            return Optional.empty();
        }
        long bytes = bytesFor((int) span, aggregateLayout);
        Reservation memory = context.reserve("an aggregation");
        return bytes <= context.threadShare() && memory.tryPin(threads * bytes)
                ? Optional.of(
                        new PerfectHashAggregation(aggregateLayout, context, memory, seen.min() - margin, (int) span))
                : Optional.empty();
    }

    /** Aggregates the rows within the range, and passes the keys and arguments of any others on. Thread-safe. */
    void add(Batch keys, Batch arguments, Scratch scratch, BiConsumer<Batch, Batch> others) {
        int count = keys.size();
        LongVector key = (LongVector) keys.column(0);
        long[] values = key.values();
        int[] groups = scratch.ints(count);
        int signs = 0;
        for (int row = 0; row < count; row++) {
            groups[row] = (int) LongRange.clamp(values[row] - first, span, -1);
            signs |= groups[row];
        }
        if (signs >= 0 && key.nulls() == null) {
            add(groups, arguments);
            return;
        }
        int[] inside = scratch.ints(count);
        int[] outside = scratch.ints(count);
        int kept = 0;
        for (int row = 0; row < count; row++) {
            int group = groups[row];
            outside[row - kept] = row;
            inside[kept] = row;
            groups[kept] = group;
            kept += (~group >>> 31) & (key.isNull(row) ? 0 : 1);
        }
        if (kept > 0) {
            add(groups, arguments.select(inside, kept, scratch));
        }
        if (kept < count) {
            others.accept(
                    keys.select(outside, count - kept, scratch), arguments.select(outside, count - kept, scratch));
        }
    }

    private void add(int[] groups, Batch arguments) {
        Table idle = tables.poll();
        Table table = idle == null ? new Table() : idle;
        table.add(groups, arguments);
        tables.push(table);
    }

    /** Frees the arrays, and returns the keys and states of the groups, in morsels of chunks that can spill. */
    List<List<Chunk>> finish(ChunkStore store) {
        List<List<Chunk>> morsels = Stream.<List<Chunk>>generate(ArrayList::new)
                .limit(Morsels.count(span, Morsels.ROWS))
                .toList();
        memory.trim();
        context.scheduler().forRanges(span, Morsels.ROWS, (from, to) -> {
            Scratch scratch = new Scratch();
            Accumulators totals = aggregateLayout.newAccumulators();
            for (int start = from; start < to; start += SLOTS_PER_CHUNK) {
                context.scheduler().check();
                scratch.reset();
                Batch groups = merged(start, Math.min(to, start + SLOTS_PER_CHUNK), totals, scratch);
                if (groups.size() > 0) {
                    store.addCopy(groups, morsels.get(from / Morsels.ROWS)::add);
                }
            }
        });
        tables.clear();
        memory.close();
        return morsels;
    }

    /** The groups of the slots from {@code from}, which is a multiple of 64, up to {@code to}. */
    private Batch merged(int from, int to, Accumulators totals, Scratch scratch) {
        totals.clear();
        totals.growEmpty(to - from);
        long[] inAny = new long[(to - from + Long.SIZE - 1) / Long.SIZE];
        int[] offsets = scratch.ints(to - from);
        int[] slots = scratch.ints(to - from);
        for (Table table : tables) {
            int count = listBits(table.present, from / Long.SIZE, inAny.length, offsets);
            for (int i = 0; i < count; i++) {
                slots[i] = from + offsets[i];
            }
            for (int word = 0; word < inAny.length; word++) {
                inAny[word] |= table.present[from / Long.SIZE + word];
            }
            totals.merge(offsets, table.accumulators.states(slots, count, scratch), 0);
        }
        int count = listBits(inAny, 0, inAny.length, offsets);
        long[] keys = scratch.longs(count);
        for (int i = 0; i < count; i++) {
            keys[i] = first + from + offsets[i];
        }
        return Batch.of(count, List.of(new LongVector(count, keys, null)))
                .appendColumns(totals.states(offsets, count, scratch));
    }

    /** Writes the positions of the set bits within some words, and counts them. */
    private static int listBits(long[] words, int firstWord, int wordCount, int[] positions) {
        int count = 0;
        for (int word = 0; word < wordCount; word++) {
            for (long bits = words[firstWord + word]; bits != 0; bits &= bits - 1) {
                positions[count++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
            }
        }
        return count;
    }

    private static long bytesFor(int span, AggregateLayout aggregateLayout) {
        return (long) span * aggregateLayout.stateTypes().size() * BYTES_PER_STATE + span / Byte.SIZE;
    }
}
