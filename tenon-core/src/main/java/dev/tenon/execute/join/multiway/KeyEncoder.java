package dev.tenon.execute.join.multiway;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.aggregate.GroupNumbers;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.sort.SortKeys;
import dev.tenon.expression.Column;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.VectorBuilder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;

/**
 * Makes one {@link KeyDictionary} for key columns of the same types, and fills in their ids. The same columns always get the
 * same ids.
 */
record KeyEncoder(List<Type> types, List<EncodedKeys> columns, LoadBudget budget, Parallel parallel) {
    /** Enough chunks to be worth handing to another thread. */
    private static final int CHUNKS_PER_TASK = 16;

    /** A hash table is sized for at least this much, however small the budget is. */
    private static final int MIN_TABLE_BYTES = 1 << 10;

    /** The hash table and the keys double when they grow, and the keys are copied once more to be sorted. */
    private static final int GROWTH_MARGIN = 2;

    /**
     * Empty if the budget refuses the memory.
     *
     * @param ordered whether ids must ascend with the keys, which then have one column
     */
    Optional<KeyDictionary> encode(boolean matchesNull, boolean ordered) {
        if (types.size() == 1 && types.get(0).storage() == Storage.LONG && !matchesNull) {
            LongRange range = range();
            // Arrays that are indexed by id are then no longer than the columns.
            if (range.span() <= Math.min(Integer.MAX_VALUE / 2, values())) {
                columns.forEach(column -> forChunks(column, chunk -> subtract(column, chunk, range.min())));
                return Optional.of(new KeyDictionary.Dense(range.min(), (int) range.span()));
            }
        }
        return numberByHash().map(keys -> new KeyDictionary.Listed(ordered ? sorted(keys) : keys));
    }

    private long values() {
        return columns.stream().mapToLong(column -> column.ids().length).sum();
    }

    private LongRange range() {
        AtomicReference<LongRange> all = new AtomicReference<>(LongRange.EMPTY);
        columns.forEach(column -> forChunks(
                column,
                chunk -> all.accumulateAndGet(
                        LongRange.of((LongVector) column.read(chunk).column(0)), LongRange::union)));
        return requireNonNull(all.get());
    }

    private void forChunks(EncodedKeys column, IntConsumer body) {
        parallel.forRanges(column.chunkCount(), CHUNKS_PER_TASK, (from, to) -> {
            budget.context().scheduler().check();
            for (int chunk = from; chunk < to; chunk++) {
                body.accept(chunk);
            }
        });
    }

    private static void subtract(EncodedKeys column, int chunk, long min) {
        Batch keys = column.read(chunk);
        long[] values = ((LongVector) keys.column(0)).values();
        int[] ids = column.ids();
        int first = column.firstRow(chunk);
        for (int row = 0; row < keys.size(); row++) {
            ids[first + row] = (int) (values[row] - min);
        }
        column.rejectNulls(chunk, keys);
    }

    /** Numbers the keys in order of arrival, and returns them in that order. */
    private Optional<Batch> numberByHash() {
        GroupNumbers numbers =
                new GroupNumbers(types, Math.max(MIN_TABLE_BYTES, Math.min(budget.limit(), values() * Long.BYTES)));
        List<VectorBuilder> distinct = Lists.map(types, type -> VectorBuilder.of(type, 0));
        Scratch scratch = new Scratch();
        long reserved = 0;
        for (int index = 0; index < columns.size(); index++) {
            EncodedKeys column = columns.get(index);
            for (int chunk = 0; chunk < column.chunkCount(); chunk++) {
                budget.context().scheduler().check();
                scratch.reset();
                Batch keys = column.read(chunk);
                boolean copied = false;
                for (int earlier = 0; earlier < index && !copied; earlier++) {
                    copied = column.copiesIds(chunk, keys, columns.get(earlier), types, scratch);
                }
                if (!copied) {
                    number(keys, column, chunk, numbers, distinct, scratch);
                }
                long needed = GROWTH_MARGIN * (numbers.retainedBytes() + bytesOf(distinct));
                if (!budget.tryGrow(needed - reserved)) {
                    return Optional.empty();
                }
                reserved = needed;
            }
        }
        Batch all = Batch.of(numbers.count(), Lists.map(distinct, VectorBuilder::build));
        budget.memory().grow(all.retainedBytes() - reserved);
        return Optional.of(all);
    }

    private static void number(
            Batch keys,
            EncodedKeys column,
            int chunk,
            GroupNumbers numbers,
            List<VectorBuilder> distinct,
            Scratch scratch) {
        int known = numbers.count();
        int[] groups = numbers.of(keys);
        System.arraycopy(groups, 0, column.ids(), column.firstRow(chunk), keys.size());
        column.rejectNulls(chunk, keys);
        int added = numbers.count() - known;
        if (added > 0) {
            int[] rows = scratch.ints(added);
            for (int row = 0; row < keys.size(); row++) {
                if (groups[row] >= known) {
                    rows[groups[row] - known] = row;
                }
            }
            Batch newKeys = keys.select(rows, added, scratch);
            for (int key = 0; key < distinct.size(); key++) {
                distinct.get(key).append(newKeys.column(key));
            }
        }
    }

    private static long bytesOf(List<VectorBuilder> builders) {
        return builders.stream()
                .mapToLong(builder -> builder.stringBytes() + 2L * Long.BYTES * builder.size())
                .sum();
    }

    /** Sorts the distinct keys, and changes each id to its key's rank. */
    private Batch sorted(Batch keys) {
        SortKey ascending = new SortKey(new Column(0, "key", types.get(0)), false, false);
        int[] order = new SortKeys(List.of(ascending), new int[] {0})
                .in(keys, Scratch.HEAP)
                .order(budget.memory(), budget.context().scheduler(), parallel);
        int[] ranks = new int[keys.size()];
        for (int rank = 0; rank < ranks.length; rank++) {
            ranks[order[rank]] = rank;
        }
        parallel.forEach(columns.size(), column -> {
            int[] ids = columns.get(column).ids();
            for (int row = 0; row < ids.length; row++) {
                ids[row] = ids[row] == EncodedKeys.NO_MATCH ? EncodedKeys.NO_MATCH : ranks[ids[row]];
            }
        });
        return Batch.of(keys.size(), List.of(keys.column(0).gather(order, keys.size(), Scratch.HEAP)));
    }
}
