package dev.tenon.execute.join.lookup;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.layout.Partitioning;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.strategy.BlockNestedLoopJoin;
import dev.tenon.execute.pipeline.MaterializedInput;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.scan.KeyRangeFinder;
import dev.tenon.execute.scan.TableScan;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.profile.Counter;
import dev.tenon.setting.Setting;
import dev.tenon.spill.Chunk;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The index nested-loop join, with batched lookups. It materializes the outer rows, and then:
 *
 * <pre>
 * for each block of rescan_batch_size outer rows
 *     sort and dedupe the keys, by tablet
 *     for each build block of inner rows that the index finds: hash it, and probe it with the outer block
 *     output the outer rows that depend on all matches, such as the unmatched rows of a left join
 * </pre>
 *
 * So every kind of join is batched alike. If the outer rows turn out to be far too many for lookups, it gives no rows,
 * and leaves them to a hash join.
 */
public final class IndexNestedLoopJoin implements Source, MaterializedInput {
    final BuildSideFactory buildSideFactory;
    final InnerSide inner;
    final IndexProbe lookup;
    final Set<Integer> probedPartitions = ConcurrentHashMap.newKeySet();
    private final RowCollector collector;
    private List<Chunk> chunks = List.of();
    private @Nullable Work work;

    /** The plan of execution, fixed once the outer rows are counted. */
    record Work(RandomAccessRows outer, int blockRows, TableScan scan, KeyRangeFinder finder) {}

    public IndexNestedLoopJoin(PhysicalJoin join, InnerSide inner, OperatorContext context) {
        this.buildSideFactory = new BuildSideFactory(join, context);
        this.inner = inner;
        this.lookup = requireNonNull(join.search().lookup());
        this.collector = new RowCollector(context.newStore("a join", buildSideFactory.cap()));
    }

    public Sink outerSink() {
        return collector;
    }

    @Override
    public List<Chunk> collect() {
        chunks = collector.takeChunks();
        return chunks;
    }

    /** The collected outer rows, if they are too many to look up. They stay this join's until it is finished. */
    public Optional<List<Chunk>> excessRows() {
        return Optional.of(chunks).filter(rows -> Chunk.rows(rows) > lookup.maxOuterRows());
    }

    @Override
    public int morselCount() {
        if (excessRows().isPresent()) {
            return 0;
        }
        OperatorContext context = buildSideFactory.context();
        RandomAccessRows outer = buildSideFactory.probeRows(chunks);
        long wanted = context.settings().get(Setting.RESCAN_BATCH_SIZE);
        long blockBytes = BlockNestedLoopJoin.partBytes(buildSideFactory);
        long fitting = blockBytes / (1 + Chunk.bytes(chunks) / Math.max(1, outer.size()));
        wanted = BuildSideFactory.rowsWithin(chunks, blockBytes, Math.min(wanted, fitting));
        TableScan scan = inner.scans().apply(Map.of());
        KeyRangeFinder finder =
                new KeyRangeFinder(lookup, buildSideFactory.join().probe().columns(), scan.source(), context);
        work = new Work(outer, evenly(outer.size(), wanted), scan, finder);
        Stream.of(
                        Counter.RESCANS,
                        Counter.INDEX_PROBES,
                        Counter.TABLE_FETCHES,
                        Counter.COMPARISONS,
                        Counter.ROWS_SPILLED,
                        Counter.BYTES_SPILLED,
                        Counter.PEAK_MEMORY)
                .forEach(counter -> context.profile().add(counter, 0));
        context.profile().add(Counter.OUTER_SCANS, 1);
        context.profile().add(Counter.INNER_SCANS, 0);
        context.profile().add(Counter.ROWS_READ, outer.size());
        return Morsels.count(outer.size(), work.blockRows());
    }

    @Override
    public Reader newReader() {
        return new RescanReader(this, requireNonNull(work));
    }

    /** Frees the outer rows, once all have been joined. */
    public void finish() {
        chunks.forEach(Chunk::free);
        if (work != null && work.scan().source() instanceof PartitionedSource table) {
            Partitioning partitioning = table.layout().partitioning();
            buildSideFactory
                    .context()
                    .profile()
                    .add(
                            Counter.PARTITIONS_SKIPPED,
                            partitioning.isDeclared()
                                    ? partitioning.partitions().size() - probedPartitions.size()
                                    : 0);
        }
    }

    /** Blocks of one size let the threads finish together. */
    private static int evenly(int rows, long maxBlockRows) {
        int blocks = Morsels.count(rows, (int) Math.max(1, maxBlockRows));
        return Math.max(1, Morsels.count(rows, Math.max(1, blocks)));
    }
}
