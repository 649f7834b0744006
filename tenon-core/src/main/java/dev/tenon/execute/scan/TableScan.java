package dev.tenon.execute.scan;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.layout.TabletPruner;
import dev.tenon.catalog.layout.TabletSelection;
import dev.tenon.catalog.source.IndexedSource;
import dev.tenon.catalog.source.KeyRanges;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.Cancellation;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import dev.tenon.profile.FilterProfile;
import dev.tenon.type.Storage;
import dev.tenon.type.Subfields;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    private final Map<RuntimeFilter, ? extends FilterValues> runtimeFilters;
    private final OperatorContext context;
    private final SplitPruner pruner;
    private final TableSource source;
    private List<? extends Split> splits = List.of();

    /** Created after the runtime filters are published. It reads one bucket, or all for {@link Tablet#ANY}. */
    public TableScan(
            PhysicalScan scan,
            Map<RuntimeFilter, ? extends FilterValues> runtimeFilters,
            int bucket,
            OperatorContext context) {
        this.scan = scan;
        this.runtimeFilters = runtimeFilters;
        this.context = context;
        this.pruner = new SplitPruner(scan, runtimeFilters, context);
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
        return Lists.filter(source.splits(), split -> !pruner.skips(split));
    }

    /** The positions of {@link #splits} among those of the whole table. */
    public List<Integer> splitNumbers() {
        List<? extends Split> all = scan.source().splits();
        List<Integer> inTablets = IntStream.range(0, all.size())
                .filter(number -> !(source instanceof PartitionedSource table)
                        || table.tablets().has(table.tabletOf(all.get(number))))
                .boxed()
                .toList();
        return Lists.filter(inTablets, number -> !pruner.skips(all.get(number)));
    }

    @Override
    public int morselCount() {
        IndexProbe.OfConstants lookup = scan.lookup();
        splits = lookup == null
                ? pruner.ordered(splits())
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
                pruner,
                (fields, memory) -> newTableReader(index, fields, memory),
                context);
    }

    private TableReader newTableReader(@Nullable Index index, List<Integer> fields, Reservation memory) {
        TableReader reader = index == null
                ? source.newReader(fields, memory)
                : ((IndexedSource) source).newIndexReader(index, fields, memory);
        Map<Integer, Subfields> used = new HashMap<>();
        scan.fields()
                .forEach((column, field) ->
                        used.merge(field, scan.subfields().getOrDefault(column, Subfields.ALL), Subfields::union));
        for (int column = 0; column < fields.size() && !scan.subfields().isEmpty(); column++) {
            Subfields parts = used.getOrDefault(fields.get(column), Subfields.ALL);
            if (!parts.equals(Subfields.ALL)) {
                reader.prune(column, parts);
            }
        }
        return reader;
    }

    private TableSource narrowed(RemoteSource table) {
        List<Expression> conditions = new ArrayList<>(scan.filters());
        keysByColumn().forEach(keys -> conditions.addAll(keys.getValue().conditionsOn(keys.getKey())));
        Cancellation stop = new Cancellation();
        context.scheduler().onStop(stop::cancel);
        return table.where(conditions, scan.fields(), stop);
    }

    private TableSource pruned(PartitionedSource table, int bucket) {
        TabletSelection tablets = new TabletPruner(table, scan.fields(), scan.filters())
                .byKeys(
                        pruner::mayPass,
                        field -> keysByColumn()
                                .filter(keys -> pruner.fieldOf(keys.getKey()) == field)
                                .flatMap(keys -> keys.getValue().listed().stream())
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

    /** The build keys that filter a bare column, by that column. */
    private Stream<Map.Entry<Column, BuildKeys>> keysByColumn() {
        return runtimeFilters.entrySet().stream()
                .flatMap(filter -> filter.getValue() instanceof BuildKeys keys
                        ? filter.getKey().soleColumn().map(column -> Map.entry(column, keys)).stream()
                        : Stream.empty());
    }
}
