package dev.tenon.execute.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.layout.TabletPruner;
import dev.tenon.catalog.layout.TabletSelection;
import dev.tenon.catalog.source.IndexedSource;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.Cancellation;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.RangePruner;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import dev.tenon.profile.FilterProfile;
import dev.tenon.type.Storage;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The source that scans a table, with one split per morsel. It prunes the tablets and splits in which no row can pass
 * the filters.
 */
public final class TableScan implements Source {
    /** A reader's pages exist once, so they may take as much as this many copies of a wide row. */
    private static final int ROWS_PER_READER = 8;

    private final PhysicalScan scan;
    private final Map<RuntimeFilter, BuildKeys> runtimeFilters;
    private final OperatorContext context;
    private final TableSource source;
    private List<? extends Split> splits = List.of();

    /** Created after the runtime filters are published. It reads one bucket, or all for {@link Tablet#ANY}. */
    public TableScan(
            PhysicalScan scan, Map<RuntimeFilter, BuildKeys> runtimeFilters, int bucket, OperatorContext context) {
        this.scan = scan;
        this.runtimeFilters = runtimeFilters;
        this.context = context;
        runtimeFilters.forEach(
                (filter, keys) -> context.profile().add(filter, new FilterProfile(keys.kinds(), 0, 0, 0, 0)));
        this.source = scan.source() instanceof PartitionedSource table
                        && table.layout().hasTablets()
                ? pruned(table, bucket)
                : scan.source() instanceof RemoteSource remote ? narrowed(remote) : scan.source();
    }

    /** The table after tablet pruning or, for an attached table, predicate pushdown. */
    public TableSource source() {
        return source;
    }

    public boolean hasFilters() {
        return !scan.filters().isEmpty();
    }

    /** The splits whose statistics do not rule out a row that passes. */
    public List<? extends Split> splits() {
        return skipping(source.splits(), split -> split);
    }

    private <T> List<T> skipping(List<T> all, Function<T, Split> splitOf) {
        List<T> kept =
                all.stream().filter(item -> mayMatch(splitOf.apply(item))).toList();
        if (kept.size() < all.size()) {
            context.profile().add(Counter.SPLITS_SKIPPED, all.size() - kept.size());
        }
        return kept;
    }

    /** The positions of {@link #splits} among those of the whole table. */
    public List<Integer> splitNumbers() {
        List<? extends Split> all = scan.source().splits();
        List<Integer> inTablets = IntStream.range(0, all.size())
                .filter(number -> !(source instanceof PartitionedSource table)
                        || table.tablets().has(table.tabletOf(all.get(number))))
                .boxed()
                .toList();
        return skipping(inTablets, all::get);
    }

    @Override
    public int morselCount() {
        IndexProbe.OfConstants lookup = scan.lookup();
        splits = lookup == null
                ? splits()
                : new KeyRangeFinder(lookup.probe(), lookup.keys().columns(), source, context)
                        .ofConstants(lookup.keys());
        context.limitThreadsFor(widestRow());
        return splits.size();
    }

    /** The size of the widest rows, by the splits' averages, or the equivalent of very many columns. */
    private long widestRow() {
        int[] strings = scan.fields().entrySet().stream()
                .filter(field -> field.getKey().type().storage() == Storage.BYTES)
                .mapToInt(Map.Entry::getValue)
                .toArray();
        long columns = Batch.equivalentRowBytes(scan.fields().size());
        long widest = columns;
        for (Split split : splits) {
            widest = Math.max(
                    widest, Arrays.stream(strings).mapToLong(split::valueBytes).sum());
            if (columns > BatchSplitter.MAX_STRING_BYTES) {
                widest = Math.max(widest, pageBytes(split) / ROWS_PER_READER);
            }
        }
        return widest;
    }

    /** About what a reader of the split holds: a page of each column. */
    private long pageBytes(Split split) {
        return scan.fields().values().stream()
                .mapToLong(field -> Math.min(Batch.TARGET_BYTES, split.valueBytes(field) * split.rowCount()))
                .sum();
    }

    @Override
    public Reader newReader() {
        return newReader(scan.lookup() == null ? null : scan.lookup().probe().index());
    }

    /** A reader of splits or, given an index, of {@link KeyRanges}. */
    public ScanReader newReader(@Nullable Index index) {
        return new ScanReader(
                scan,
                runtimeFilters,
                splits,
                (fields, memory) -> index == null
                        ? source.newReader(fields, memory)
                        : ((IndexedSource) source).newIndexReader(index, fields, memory),
                context);
    }

    private TableSource narrowed(RemoteSource table) {
        List<Expression> conditions = new ArrayList<>(scan.filters());
        runtimeFilters.forEach((filter, keys) -> conditions.addAll(keys.conditionsOn(filter.column())));
        Cancellation stop = new Cancellation();
        context.scheduler().onStop(stop::cancel);
        return table.where(conditions, scan.fields(), stop);
    }

    private TableSource pruned(PartitionedSource table, int bucket) {
        IntFunction<Stream<BuildKeys>> keysOf = field -> runtimeFilters.entrySet().stream()
                .filter(filter -> fieldOf(filter.getKey().column()) == field)
                .map(Map.Entry::getValue);
        TabletSelection tablets = new TabletPruner(table, scan.fields(), scan.filters())
                .byKeys(
                        (field, range) -> keysOf.apply(field).allMatch(keys -> keys.mayOccurIn(range)),
                        field -> keysOf.apply(field)
                                .flatMap(keys -> keys.listed().stream())
                                .findFirst());
        Layout layout = table.layout();
        // The runtime filters of one bucket's join do not apply to the other buckets, so they are not counted.
        TabletSelection counted = bucket == Tablet.ANY ? tablets : table.tablets();
        if (layout.partitioning().isDeclared()) {
            context.profile()
                    .raise(
                            Counter.PARTITIONS_SKIPPED,
                            layout.partitioning().partitions().size()
                                    - counted.partitions().size());
        }
        if (layout.bucketing().isHashed()) {
            context.profile()
                    .raise(
                            Counter.BUCKETS_SKIPPED,
                            layout.bucketing().count() - counted.buckets().size());
        }
        return table.only(bucket == Tablet.ANY ? tablets : tablets.keepingBuckets(Set.of(bucket)));
    }

    private boolean mayMatch(Split split) {
        Function<Column, ValueRange> ranges = column -> split.range(fieldOf(column));
        if (!scan.filters().stream().allMatch(filter -> RangePruner.mayMatch(filter, ranges))) {
            return false;
        }
        for (Map.Entry<RuntimeFilter, BuildKeys> filter : runtimeFilters.entrySet()) {
            if (!filter.getValue().mayOccurIn(ranges.apply(filter.getKey().column()))) {
                context.profile().add(filter.getKey(), new FilterProfile("", 1, 0, 0, 0));
                return false;
            }
        }
        return true;
    }

    private int fieldOf(Column column) {
        return requireNonNull(scan.fields().get(column));
    }
}
