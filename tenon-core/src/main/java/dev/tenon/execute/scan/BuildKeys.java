package dev.tenon.execute.scan;

import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.InList;
import dev.tenon.expression.Literal;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.setting.RuntimeFilterTypes;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BitmapKeyFilter;
import dev.tenon.vector.BloomKeyFilter;
import dev.tenon.vector.InListKeyFilter;
import dev.tenon.vector.KeyFilter;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.RangeKeyFilter;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runtime filters on one key column of a join's build side. They are published once, before the scans that use them
 * start. All of them are used to skip splits, and the best one also tests rows.
 */
public final class BuildKeys implements Serializable {
    private static final long serialVersionUID = 1L;
    /** A bitmap of this size stays in a core's cache, and is faster than a Bloom filter however few the keys are. */
    private static final long CACHED_BITMAP_BITS = 1 << 23;

    /** Past that, a bitmap may be several times the Bloom filter's size: it is exact, and local for keys in order. */
    private static final int BITMAP_BITS_PER_KEY = 128;

    /** Adding a key costs about as much as testing a row, so with more keys than this per row a filter cannot pay. */
    private static final double MAX_KEYS_PER_SCANNED_ROW = 0.5;

    /** A filter of up to this many keys is so cheap that it is always built. */
    private static final int FEW_KEYS = 4096;

    private final Column key;
    private long scannedRows;
    private boolean none;
    /** Whether a scan can use the list of keys: to prune buckets, or to send them to an attached server. */
    private boolean wantsList;

    private boolean beforeExchange;
    private @Nullable Vector listed;

    /** The filters that were built, with the best for testing rows first. */
    private List<KeyFilter> filters = List.of();

    public BuildKeys(Column key) {
        this.key = key;
    }

    private void addScan(long rows) {
        scannedRows += rows;
    }

    /** Registers, at compile time, a node that will test one of its columns against the keys. */
    public void addUser(PhysicalPlan user, Column column) {
        if (user instanceof PhysicalScan scan) {
            addScan(scan.source().rowCount());
            wantsList |= scan.source() instanceof RemoteSource;
            wantsList |= scan.source() instanceof PartitionedSource table
                    && table.layout()
                            .bucketing()
                            .fields()
                            .contains(scan.fields().get(column));
        } else {
            addScan((long) user.rows());
        }
    }

    /** Records that the rows that pass may be shuffled, which makes filtering them more valuable. */
    public void precedeExchange() {
        beforeExchange = true;
    }

    /** The largest number of keys for which a filter other than min/max is worth building. */
    public long usefulKeys() {
        return scannedRows == 0 ? 0 : (long) Math.max(FEW_KEYS, scannedRows * MAX_KEYS_PER_SCANNED_ROW);
    }

    /** Replaces {@link #publish} when only the range of the keys is known, or (null) nothing. */
    public void publishRange(@Nullable LongRange range, Settings settings) {
        none = range != null && range.isEmpty();
        if (range != null
                && !none
                && settings.get(Setting.RUNTIME_FILTER_TYPE).allows(RuntimeFilterTypes.Kind.MIN_MAX)) {
            filters = List.of(new RangeKeyFilter(range));
        }
    }

    public void publish(BuildKeyReader rows, Reservation memory, OperatorContext context) {
        if (wantsList && rows.count() <= FEW_KEYS && rows.stringBytes(key) <= Batch.TARGET_BYTES) {
            listed = rows.whole(key);
            memory.grow(listed.retainedBytes());
        }
        RuntimeFilterTypes types = context.settings().get(Setting.RUNTIME_FILTER_TYPE);
        LongRange range = rows.range(key);
        none = range == null ? rows.count() == 0 : range.isEmpty();
        if (none || scannedRows == 0) {
            return;
        }
        List<KeyFilter> made = new ArrayList<>();
        if (rows.count() <= usefulKeys()) {
            Optional<KeyFilter> bitmap =
                    types.allows(RuntimeFilterTypes.Kind.BITMAP) ? bitmap(rows, memory, context) : Optional.empty();
            Optional<KeyFilter> list =
                    bitmap.isEmpty() && types.allows(RuntimeFilterTypes.Kind.IN) ? list(rows) : Optional.empty();
            // Unless the setting excludes it, a Bloom filter tests rows even if there is an IN list: it is twice as
            // fast.
            boolean bloom = bitmap.isEmpty()
                    && types.allows(RuntimeFilterTypes.Kind.BLOOM)
                    && (list.isEmpty() || types.kinds().contains(RuntimeFilterTypes.Kind.BLOOM));
            bitmap.ifPresent(made::add);
            if (bloom) {
                filled(
                                BloomKeyFilter.bytesFor(rows.count()),
                                () -> new BloomKeyFilter(rows.count()),
                                rows,
                                memory,
                                context)
                        .ifPresent(made::add);
            }
            list.ifPresent(made::add);
        }
        if (range != null && types.allows(RuntimeFilterTypes.Kind.MIN_MAX)) {
            made.add(new RangeKeyFilter(range));
        }
        filters = List.copyOf(made);
    }

    public void release() {
        listed = null;
        filters = List.of();
    }

    boolean precedesExchange() {
        return beforeExchange;
    }

    /** The filter that tests rows, if any. */
    Optional<KeyFilter> filter() {
        return filters.stream().findFirst();
    }

    /** Predicates that the column satisfies in every row that holds one of the keys, for pushdown. */
    List<Expression> conditionsOn(Column column) {
        Type type = column.type();
        Vector keys = listed;
        if (keys != null) {
            return List.of(new InList(
                    column,
                    IntStream.range(0, keys.size())
                            .filter(row -> !keys.isNull(row))
                            .mapToObj(row -> new Literal(type, Vectors.get(type, keys, row)))
                            .distinct()
                            .toList()));
        }
        return filters.stream()
                .filter(filter -> filter instanceof RangeKeyFilter && type.storage() == Storage.LONG)
                .map(filter -> ((RangeKeyFilter) filter).range())
                .flatMap(range -> Stream.<Expression>of(
                        new Comparison(
                                Comparison.Operator.GREATER_OR_EQUAL,
                                column,
                                new Literal(type, Values.fromLong(type, range.min()))),
                        new Comparison(
                                Comparison.Operator.LESS_OR_EQUAL,
                                column,
                                new Literal(type, Values.fromLong(type, range.max())))))
                .toList();
    }

    /** The keys, if they are few and a scan can use them. */
    Optional<Vector> listed() {
        return Optional.ofNullable(listed);
    }

    String kinds() {
        if (filters.isEmpty()) {
            return none ? "no keys" : "not made";
        }
        return filters.stream().map(KeyFilter::kind).collect(Collectors.joining(" + "));
    }

    /** Whether a column with these values may hold one of the keys. */
    boolean mayOccurIn(ValueRange values) {
        if (none || !values.mayHaveValues()) {
            return false;
        }
        return mayOccurWithin(Keys.canonical(
                key.type(), Vectors.of(key.type(), Arrays.asList(values.min(), values.max())), Scratch.HEAP));
    }

    /** As {@link KeyFilter#mayHaveKeyWithin}. */
    boolean mayOccurWithin(Vector bounds) {
        return filters.stream().allMatch(filter -> filter.mayHaveKeyWithin(bounds));
    }

    private Optional<KeyFilter> bitmap(BuildKeyReader rows, Reservation memory, OperatorContext context) {
        LongRange range = rows.range(key);
        return range == null || range.span() > Math.max(CACHED_BITMAP_BITS, BITMAP_BITS_PER_KEY * rows.count())
                ? Optional.empty()
                : filled(BitmapKeyFilter.bytesFor(range), () -> new BitmapKeyFilter(range), rows, memory, context);
    }

    private Optional<KeyFilter> list(BuildKeyReader rows) {
        InListKeyFilter list = new InListKeyFilter(key.type());
        rows.values(key).takeWhile(unused -> !list.isOverfull()).forEach(list::add);
        return list.isOverfull() ? Optional.empty() : Optional.of(list);
    }

    private Optional<KeyFilter> filled(
            long bytes, Supplier<KeyFilter> empty, BuildKeyReader rows, Reservation memory, OperatorContext context) {
        if (!context.tryPin(memory, bytes)) {
            return Optional.empty();
        }
        memory.grow(bytes);
        KeyFilter filter = empty.get();
        rows.values(key).forEach(filter::add);
        return Optional.of(filter);
    }
}
