package dev.tenon.execute.join.lookup;

import dev.tenon.catalog.source.KeyRanges;
import dev.tenon.catalog.source.Split;
import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.join.probe.Prober;
import dev.tenon.execute.join.strategy.BlockNestedLoopJoin;
import dev.tenon.execute.join.strategy.ReplayPosition;
import dev.tenon.execute.pipeline.Chunks;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.scan.KeyRangeFinder;
import dev.tenon.memory.Reservation;
import dev.tenon.profile.Counter;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's execution of the loop in {@link IndexNestedLoopJoin}, with one outer block per morsel. Idle threads help
 * it fetch.
 */
final class RescanReader implements Source.Reader {
    /** The whole outer block probes each build block, so a build block should not be much smaller. */
    private static final int MIN_BUILD_BLOCK_ROWS = 1 << 15;

    /** Fewer lookups take less time than waking a thread. */
    private static final int MIN_KEYS_PER_THREAD = 32;

    private final IndexNestedLoopJoin join;
    private final IndexNestedLoopJoin.Work work;
    private final OperatorContext context;
    private Prober prober;
    private final RandomAccessRows.Cursor cursor;
    private final Reservation blockMemory;
    private final Reservation buildMemory;
    private final ReplayPosition replay = new ReplayPosition();
    private Scratch perBlock = new Scratch();
    private final List<InnerFetcher> fetchers = new ArrayList<>();
    private final Queue<Split> unfetched = new ConcurrentLinkedQueue<>();
    private final Deque<KeyRangeFinder.Pass> passes = new ArrayDeque<>();
    private final List<ProbeRows> block = new ArrayList<>();
    private Batch outer = Batch.EMPTY;
    private KeyRangeFinder.Pass pass = KeyRangeFinder.Pass.EQUAL;
    private int helpers;

    /** The current build block; null once the outer block needs no more. */
    private @Nullable BuildSide buildBlock;

    private int nextBatch;
    private boolean probing;
    private @Nullable Unloaded unloaded;

    /** The outer block and the build block of a suspended query, on disk. */
    private record Unloaded(List<Chunk> outer, List<Chunk> build) {}

    RescanReader(IndexNestedLoopJoin join, IndexNestedLoopJoin.Work work) {
        this.join = join;
        this.work = work;
        this.context = join.buildSideFactory.context();
        this.prober = Prober.of(join.buildSideFactory.join(), context);
        this.cursor = work.outer().newCursor();
        this.blockMemory = context.reserve("a block of a join");
        this.buildMemory = context.reserve("the rows that an index join fetched");
    }

    @Override
    public void open(int morsel) {
        perBlock.reset();
        int first = morsel * work.blockRows();
        outer = cursor.read(first, Math.min(work.blockRows(), work.outer().size() - first), perBlock)
                .copy();
        blockMemory.resize(outer.retainedBytes());
        block.clear();
        for (int row = 0; row < outer.size(); row += context.batchSize()) {
            block.add(ProbeRows.of(
                    outer.slice(row, Math.min(context.batchSize(), outer.size() - row), perBlock), perBlock));
        }
        pass = KeyRangeFinder.Pass.EQUAL;
        passes.addAll(work.finder().passes());
        context.profile().add(Counter.RESCANS, 1);
        loadBuildBlock();
    }

    @Override
    public @Nullable Batch next() {
        if (unloaded != null) {
            reload(unloaded);
        }
        if (probing) {
            Batch output = prober.next();
            probing = output != null;
            return output == null ? Batch.EMPTY : replay.unseen(output);
        } else if (buildBlock == null) {
            return nextBatch < block.size() ? prober.finish(block.get(nextBatch++)) : null;
        } else if (nextBatch < block.size()) {
            prober.start(buildBlock, block.get(nextBatch++), false);
            replay.startBlock();
            probing = true;
        } else {
            loadBuildBlock();
        }
        return Batch.EMPTY;
    }

    /** Moves both blocks to disk in the middle of a fan-out. The outer rows' match flags stay. */
    @Override
    public void detach() {
        if (!probing || buildBlock == null || !ReplayPosition.isPossibleFor(join.buildSideFactory.join())) {
            return;
        }
        ChunkStore store = context.newStore("the rows of a suspended query", 0);
        Unloaded chunks = new Unloaded(new ArrayList<>(), new ArrayList<>());
        store.addCopy(outer, chunks.outer()::add);
        store.addCopy(buildBlock.rows(), chunks.build()::add);
        unloaded = chunks;
        releaseBlocks();
        prober = Prober.of(join.buildSideFactory.join(), context);
        block.replaceAll(ProbeRows::flagsOnly);
        perBlock = new Scratch();
        outer = Batch.EMPTY;
        buildBlock = null;
        if (fetchers.stream().noneMatch(InnerFetcher::isInSplit)) {
            closeFetchers();
        }
    }

    @Override
    public void close() {
        releaseBlocks();
        closeFetchers();
    }

    private void releaseBlocks() {
        prober.releaseBuildBlock();
        context.profile().add(Counter.COMPARISONS, prober.comparisons());
        blockMemory.close();
        buildMemory.close();
    }

    private void closeFetchers() {
        for (InnerFetcher fetcher : fetchers) {
            join.probedPartitions.addAll(fetcher.reportLookups());
            fetcher.close();
        }
        fetchers.clear();
    }

    private void reload(Unloaded chunks) {
        BuildSideFactory factory = join.buildSideFactory;
        unloaded = null;
        outer = Chunks.load(
                chunks.outer(),
                Chunk::take,
                Layouts.types(factory.join().probe().columns()),
                blockMemory,
                Parallel.SERIAL);
        for (int index = 0, first = 0;
                index < block.size();
                first += block.get(index++).size()) {
            ProbeRows rows = block.get(index);
            block.set(index, new ProbeRows(outer.slice(first, rows.size(), perBlock), rows.matched(), rows.unknown()));
        }
        buildBlock = factory.load(chunks.build(), Chunk::take, MatchFlags.NOT_KEPT, buildMemory, Parallel.SERIAL);
        prober.start(buildBlock, block.get(nextBatch - 1), false);
        replay.rewind();
    }

    private void loadBuildBlock() {
        prober.releaseBuildBlock();
        buildBlock = null;
        nextBatch = 0;
        buildMemory.close();
        List<Batch> fetched = List.of();
        while (fetched.isEmpty() && findWork()) {
            fetched = fetch();
        }
        if (!fetched.isEmpty()) {
            long parts = buildMemory.bytes();
            Batch rows = Batch.concatenate(join.buildSideFactory.types(), fetched);
            buildMemory.grow(rows.retainedBytes() - parts);
            context.profile().add(Counter.ROWS_READ, rows.size());
            buildBlock = join.buildSideFactory.index(rows, MatchFlags.NOT_KEPT, buildMemory, Parallel.SERIAL);
        }
    }

    /** Whether anything is left to fetch that could change the block's result. */
    private boolean findWork() {
        while (true) {
            if (!needsMore()) {
                unfetched.clear();
                fetchers.forEach(InnerFetcher::abandon);
            }
            if (!unfetched.isEmpty() || fetchers.stream().anyMatch(InnerFetcher::isInSplit)) {
                return true;
            } else if (passes.isEmpty()) {
                return false;
            }
            pass = passes.remove();
            // Without the key, one range covers rows that the filters may reject, so its first row is not enough.
            boolean firstMatchOnly = join.lookup.firstMatchOnly()
                    && (pass != KeyRangeFinder.Pass.OUTER_IS_NULL
                            || !work.scan().hasFilters());
            share(work.finder().of(outer, pass, firstMatchOnly));
        }
    }

    /** After the first pass, a mark can only go from false to unknown. */
    private boolean needsMore() {
        return block.stream()
                .anyMatch(rows -> pass == KeyRangeFinder.Pass.EQUAL
                        ? prober.needsMore(rows)
                        : IntStream.range(0, rows.size())
                                .anyMatch(row ->
                                        !rows.matched()[row] && !rows.unknown()[row] && mayTurnUnknown(rows, row)));
    }

    private boolean mayTurnUnknown(ProbeRows rows, int row) {
        return pass == KeyRangeFinder.Pass.INNER_IS_NULL || work.finder().hasNullAwareNull(rows.batch(), row);
    }

    /** Divides the key ranges among this thread and those that have no outer block of their own. */
    private void share(List<KeyRanges> ranges) {
        long keys = ranges.stream().mapToLong(KeyRanges::rowCount).sum();
        int idle = context.scheduler().threads() / Morsels.count(work.outer().size(), work.blockRows());
        helpers = (int) Math.max(1, Math.min(idle, keys / MIN_KEYS_PER_THREAD));
        int length = Morsels.count((int) keys, helpers);
        for (KeyRanges some : ranges) {
            Parallel.SERIAL.forRanges(
                    some.low().size(),
                    length,
                    (from, to) -> unfetched.add(new KeyRanges(
                            some.tablets(),
                            some.low().slice(from, to - from, Scratch.HEAP),
                            some.high().slice(from, to - from, Scratch.HEAP),
                            some.firstMatchOnly())));
        }
    }

    private List<Batch> fetch() {
        while (fetchers.size() < helpers) {
            fetchers.add(new InnerFetcher(join.inner, work.scan().newReader(join.lookup.index()), context));
        }
        long rows = Math.max(MIN_BUILD_BLOCK_ROWS, 4L * outer.size()) / helpers;
        // Half is left for the build block's hash table.
        long bytes = Math.max(1, BlockNestedLoopJoin.partBytes(join.buildSideFactory) / 2 / helpers);
        List<List<Batch>> fetched = new ArrayList<>(Collections.nCopies(helpers, List.of()));
        context.scheduler()
                .forEach(
                        helpers,
                        helper -> fetched.set(helper, fetchers.get(helper).fetch(unfetched, rows, bytes, buildMemory)));
        return fetched.stream().flatMap(List::stream).toList();
    }
}
