package dev.tenon.execute.aggregate;

import dev.tenon.execute.pipeline.Chunks;
import dev.tenon.execute.pipeline.HashPartitions;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.execute.pipeline.RangeReader;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hash aggregation in two phases, both parallel.
 *
 * <ol>
 *   <li>As a sink: each thread aggregates into a table of its own. When that outgrows the cache, it is flushed, as rows of keys and states, to partitions by the keys' hash. Those can spill.
 *   <li>As a source: each partition is a morsel, merged in an empty table and read out. One whose groups outgrow the
 *       thread's share of memory is partitioned again.
 * </ol>
 *
 * With one integer key, most rows bypass both if the key is dense, through a {@link PerfectHashAggregation}, or if it is sorted,
 * through a {@link StreamingAggregation}.
 */
public final class HashAggregation implements Sink, Source {
    /** Past this size a table's lookups miss the cache, and it is cheaper to start another and merge later. */
    private static final long MAX_TABLE_BYTES = 16L << 20;

    /**
     * The limit when each thread is expected to see each group several times: a cache miss costs far less than
     * partitioning a row.
     */
    private static final long MAX_REUSED_TABLE_BYTES = 128L << 20;

    private static final int MIN_USES_PER_GROUP = 3;
    /** Enough for many threads to share, and for a partition of some millions of groups to stay in a core's cache. */
    private static final int PARTITIONS = 64;

    /** With more expected groups than this, there are four times as many partitions. */
    private static final int MANY_GROUPS = 1 << 22;

    private static final int SUBPARTITIONS = 16;

    private static final int MAX_LEVELS = 8;
    /** Fewer groups than this are merged by one thread, sooner than they could be partitioned. */
    private static final int FEW_GROUPS = 1 << 13;
    /** A table's arrays double as it grows, and for a moment both copies exist. */
    private static final int GROWTH_FACTOR = 3;

    /** With more groups per row than this, a thread's own table only delays the partitioning. */
    private static final double MAX_GROUPS_PER_ROW = 0.9;
    /** After pre-aggregation proves useless, it is skipped for this many times the rows on which it was tried. */
    private static final int BACKOFF_FACTOR = 16;
    /** Duplicates may be far apart, so a trial this short counts only if the optimizer expects no duplicates either. */
    private static final int TRIAL_ROWS = 1 << 13;

    private final PhysicalAggregate aggregate;
    private final boolean expectsNoRepeats;
    private final long tableBytes;
    private final int partitionCount;
    private final List<Column> layout;
    private final int[] keyPositions;
    private final List<Type> keyTypes;
    private final AggregateLayout aggregateLayout;
    private final OperatorContext context;
    private final ChunkStore store;

    private final Queue<Chunk> unpartitioned = new ConcurrentLinkedQueue<>();
    private List<List<Chunk>> partitions = List.of();

    /** Created at the first flush, since the encoding of the keys depends on their vectors. */
    private @Nullable Partitioned partitioned;

    /** At most one of these two is chosen at the first batch, for all threads. */
    private @Nullable PerfectHashAggregation perfectHash;

    private @Nullable StreamingAggregation streaming;

    private boolean hasSeenKeys;

    /** The keys and states of the groups that have bypassed the partitions: the morsels after those. */
    private List<List<Chunk>> complete = List.of();

    private record Partitioned(KeyBundle bundle, Partitioner rows) {}

    /**
     * A partition of partial groups, after {@code levels} levels of partitioning. No other partition has any of its
     * keys.
     */
    private record Part(List<Chunk> chunks, int levels) {}

    public HashAggregation(PhysicalAggregate aggregate, OperatorContext context) {
        this.aggregate = aggregate;
        this.expectsNoRepeats =
                aggregate.rows() > MAX_GROUPS_PER_ROW * aggregate.input().rows();
        boolean reuses = aggregate.input().rows()
                > aggregate.rows() * MIN_USES_PER_GROUP * context.scheduler().threads();
        this.tableBytes = Math.min(
                reuses ? MAX_REUSED_TABLE_BYTES : MAX_TABLE_BYTES,
                2 * Partitioner.bufferBytes(aggregate.columns().size(), context));
        this.partitionCount =
                aggregate.rows() > MANY_GROUPS && tableBytes >= MAX_TABLE_BYTES ? 4 * PARTITIONS : PARTITIONS;
        this.layout = aggregate.input().columns();
        this.keyPositions = Layouts.positions(aggregate.keys(), layout);
        this.keyTypes = Layouts.types(aggregate.keys());
        this.aggregateLayout = new AggregateLayout(aggregate.aggregates());
        this.context = context;
        this.store = context.newStore("an aggregation");
    }

    @Override
    public Writer newWriter() {
        return new PreAggregation();
    }

    @Override
    public int morselCount() {
        if (perfectHash != null) {
            complete = perfectHash.finish(store);
        } else if (streaming != null && streaming.isInOrder()) {
            complete = Chunks.groups(streaming.chunks(), Chunk::rows, Morsels.ROWS);
        } else if (streaming != null && !streaming.chunks().isEmpty()) {
            partitionedFor(() -> KeyBundle.none(keyTypes), partitionCount)
                    .rows()
                    .takeAll(streaming.chunks(), context.scheduler());
        }
        Partitioned target = partitioned;
        if (target == null) {
            partitions = List.of(List.copyOf(unpartitioned));
        } else {
            for (Chunk chunk : unpartitioned) {
                Batch groups = chunk.take();
                Batch keys = target.bundle().pack(keysOf(groups), Scratch.HEAP);
                target.rows().scatter(keys.appendColumns(statesOf(groups)), Scratch.HEAP);
            }
            partitions = target.rows().partitions();
        }
        return partitions.size() + complete.size();
    }

    @Override
    public Reader newReader() {
        return new Merge(partitioned == null ? KeyBundle.none(keyTypes) : partitioned.bundle());
    }

    private synchronized void chooseBypass(Batch firstKeys) {
        if (!hasSeenKeys
                && keyTypes.size() == 1
                && keyTypes.get(0).storage() == Storage.LONG
                && aggregateLayout.hasFixedWidthStates()) {
            perfectHash = PerfectHashAggregation.tryCreate(aggregate, aggregateLayout, firstKeys, context)
                    .orElse(null);
            streaming = perfectHash == null ? new StreamingAggregation(aggregateLayout, store) : null;
        }
        hasSeenKeys = true;
    }

    private Partitioned partitionedFor(GroupTable first, int count) {
        return partitionedFor(() -> KeyBundle.forKeys(keyTypes, first.keys(Rows.ascending(1), 1, Scratch.HEAP)), count);
    }

    private synchronized Partitioned partitionedFor(Supplier<KeyBundle> bundles, int count) {
        if (partitioned == null) {
            KeyBundle bundle = bundles.get();
            partitioned = new Partitioned(bundle, newPartitioner(bundle.packedTypes(), 0, count));
        }
        return partitioned;
    }

    private Batch keysOf(Batch groups) {
        return groups.project(IntStream.range(0, keyTypes.size()).toArray());
    }

    private Batch statesOf(Batch groups) {
        return groups.project(
                IntStream.range(keyTypes.size(), groups.columnCount()).toArray());
    }

    private Partitioner newPartitioner(List<Type> keys, int level, int count) {
        List<Type> types = Stream.concat(keys.stream(), aggregateLayout.stateTypes().stream())
                .toList();
        int[] positions = IntStream.range(0, keys.size()).toArray();
        return new Partitioner(types, new HashPartitions(keys, positions, level, count), store, context);
    }

    private static void scatter(GroupTable table, Partitioned target, Scratch scratch) {
        for (int first = 0; first < table.size(); first += Rows.MAX_BATCH_SIZE) {
            scratch.reset();
            int count = Math.min(Rows.MAX_BATCH_SIZE, table.size() - first);
            int[] groups = Rows.range(first, count, scratch);
            Batch keys = target.bundle().pack(table.keys(groups, count, scratch), scratch);
            target.rows().scatter(keys.appendColumns(table.states(groups, count, scratch)), scratch);
        }
    }

    private final class PreAggregation implements Writer {
        private final AggregationInput input = new AggregationInput(layout, keyPositions, aggregateLayout, context);
        private final Reservation memory = context.reserve("an aggregation");
        private final Scratch scratch = new Scratch();

        private GroupTable table = new GroupTable(keyTypes, aggregateLayout, 0, tableBytes);
        private final Accumulators singleRows = aggregateLayout.newAccumulators();
        private final Scratch denseScratch = new Scratch();
        private boolean hasRows;
        private StreamingAggregation.@Nullable Writer sorted;
        private long rowsInTable;
        private long rowsToSkip;
        private Partitioner.@Nullable Writer ungrouped;

        @Override
        public void accept(int morsel, Batch batch) {
            input.forEachSlice(batch, this::add);
        }

        @Override
        public void endMorsel(int morsel) {
            if (sorted != null) {
                sorted.endRun();
            }
        }

        private void add(Batch keys, Batch values) {
            if (!hasRows) {
                hasRows = true;
                chooseBypass(keys);
                sorted = streaming == null ? null : streaming.newWriter(this::merge);
            }
            if (perfectHash != null) {
                denseScratch.reset();
                perfectHash.add(keys, values, denseScratch, this::hash);
            } else if (sorted != null && sorted.add((LongVector) keys.column(0), values)) {
                memory.resize(table.retainedBytes() + sorted.retainedBytes());
            } else {
                sorted = null;
                hash(keys, values);
            }
        }

        private void merge(Batch groups) {
            table.merge(groups);
            if (table.retainedBytes() > tableBytes) {
                flush(table.size() / 2);
            }
        }

        private void hash(Batch keys, Batch values) {
            scratch.reset();
            if (rowsToSkip > 0) {
                rowsToSkip -= keys.size();
                passThrough(keys, singleRows.statesOfEachRow(values, scratch));
                return;
            }
            table.add(keys, values);
            rowsInTable += keys.size();
            boolean full = table.retainedBytes() > tableBytes;
            boolean useless = (full || (expectsNoRepeats && rowsInTable >= TRIAL_ROWS))
                    && table.size() > MAX_GROUPS_PER_ROW * rowsInTable;
            if ((full || useless) && !keyTypes.isEmpty()) {
                flush(useless ? 0 : table.size() / 2);
                rowsToSkip = useless ? BACKOFF_FACTOR * rowsInTable : 0;
                rowsInTable = 0;
            }
            memory.resize(table.retainedBytes());
        }

        private void flush(int expectedGroups) {
            scatter(table, partitionedFor(table, partitionCount), scratch);
            table = new GroupTable(keyTypes, aggregateLayout, expectedGroups, tableBytes);
        }

        @Override
        public void finish() {
            if (sorted != null) {
                sorted.endRun();
            }
            if (ungrouped != null) {
                ungrouped.finish();
            }
            int groups = table.size();
            if (groups >= FEW_GROUPS) {
                // If no table has been flushed, the groups are about counted, and each partition has a fixed cost.
                int count = context.scheduler().threads() * Math.max(2, groups / FEW_GROUPS);
                scatter(table, partitionedFor(table, Math.min(partitionCount, count)), scratch);
            } else if (groups > 0) {
                store.addCopy(table.read(Rows.ascending(groups), groups, scratch), unpartitioned::add);
            }
            table = new GroupTable(keyTypes, aggregateLayout, 0, tableBytes);
            input.close();
            memory.close();
        }

        private void passThrough(Batch keys, Batch states) {
            Partitioned target = partitionedFor(table, partitionCount);
            if (ungrouped == null) {
                ungrouped = target.rows().newWriter();
            }
            ungrouped.add(target.bundle().pack(keys, scratch).appendColumns(states));
        }
    }

    private final class Merge extends RangeReader {
        private final Reservation memory = context.reserve("an aggregation");
        private final Reservation headroom = context.reserve("an aggregation");
        private final Deque<Part> parts = new ArrayDeque<>();
        private final long maxBytes = Math.max(2 * context.bufferBytes(), context.threadShare() / GROWTH_FACTOR);
        private final KeyBundle bundle;
        private final List<Type> packedTypes;
        private final Deque<Chunk> completeChunks = new ArrayDeque<>();
        private @Nullable Batch completeGroups;
        private GroupTable table;

        Merge(KeyBundle bundle) {
            super(context.batchSize());
            this.bundle = bundle;
            this.packedTypes = bundle.packedTypes();
            this.table = new GroupTable(packedTypes, aggregateLayout, 0, maxBytes);
        }

        @Override
        public void open(int morsel) {
            if (morsel < partitions.size()) {
                parts.push(new Part(partitions.get(morsel), 1));
            } else {
                completeChunks.addAll(complete.get(morsel - partitions.size()));
            }
        }

        @Override
        protected boolean nextRange() {
            Chunk chunk = completeChunks.poll();
            completeGroups = chunk == null ? null : chunk.take();
            if (completeGroups != null) {
                setRange(0, completeGroups.size());
                return true;
            }
            Part part = parts.poll();
            if (part != null) {
                try (headroom) {
                    merge(part);
                }
            }
            return part != null;
        }

        @Override
        protected int lengthAt(int first, int most) {
            return completeGroups != null
                    ? most
                    : Math.min(most, Batch.rowsThatFit(table.size(), table.retainedBytes()));
        }

        @Override
        protected Batch read(int first, int count, Scratch outputScratch) {
            if (completeGroups != null) {
                Batch groups = completeGroups.slice(first, count, outputScratch);
                return keysOf(groups).appendColumns(aggregateLayout.finish(statesOf(groups), outputScratch));
            }
            int[] groups = Rows.range(first, count, outputScratch);
            return bundle.unpack(table.keys(groups, count, outputScratch), outputScratch)
                    .appendColumns(aggregateLayout.finish(table.states(groups, count, outputScratch), outputScratch));
        }

        @Override
        public void close() {
            memory.close();
        }

        private void merge(Part part) {
            List<Chunk> chunks = part.chunks();
            // Partitions have about as many groups as each other, so the arrays of the last suit the next.
            if (table.retainedBytes() > maxBytes) {
                table = new GroupTable(packedTypes, aggregateLayout, 0, maxBytes);
            } else {
                table.clear();
            }
            for (int index = 0; index < chunks.size(); index++) {
                context.scheduler().check();
                table.merge(chunks.get(index).take());
                long bytes = table.retainedBytes();
                if (bytes > maxBytes && canSplit(bytes, part.levels())) {
                    partitionAgain(chunks.subList(index + 1, chunks.size()), part.levels());
                    return;
                }
                // The headroom was reserved for this growth, and must not stand in its way.
                headroom.resize(0);
                memory.resize(bytes);
                // Makes others spill before the arrays double. If they cannot, the table may well not grow again.
                if (bytes > Batch.TARGET_BYTES) {
                    headroom.tryGrow((GROWTH_FACTOR - 1) * bytes, null);
                }
            }
            setRange(0, table.size());
        }

        /** A few small groups are not worth it. The limit on levels ends the splitting of keys with one hash. */
        private boolean canSplit(long bytes, int levels) {
            return table.size() > SUBPARTITIONS
                    || (table.size() > 1 && bytes > Batch.TARGET_BYTES && levels < MAX_LEVELS);
        }

        private void partitionAgain(List<Chunk> rest, int levels) {
            Partitioner finer = newPartitioner(packedTypes, levels, SUBPARTITIONS);
            scatter(table, new Partitioned(KeyBundle.none(packedTypes), finer), new Scratch());
            table = new GroupTable(packedTypes, aggregateLayout, 0, maxBytes);
            memory.resize(0);
            finer.takeAll(rest, Parallel.SERIAL);
            finer.partitions().forEach(chunks -> parts.push(new Part(chunks, levels + 1)));
        }
    }
}
