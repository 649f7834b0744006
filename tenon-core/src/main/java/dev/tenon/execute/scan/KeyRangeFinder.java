package dev.tenon.execute.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.layout.BucketHash;
import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.layout.PartitionFinder;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.KeyRanges;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.sort.SortKeys;
import dev.tenon.expression.Column;
import dev.tenon.expression.Literal;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.JoinKey.NullRule;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.KeyRows;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Converts the outer rows of an index join into index lookups: for each tablet, sorted key ranges without duplicates or
 * overlaps. Thread-safe.
 */
public final class KeyRangeFinder {
    private final IndexProbe probe;
    private final List<Column> layout;
    private final List<Field> fields;
    private final Layout tablets;
    private final @Nullable PartitionFinder partitions;
    private final OperatorContext context;

    /**
     * Which inner rows a lookup seeks. The passes after the first serve null-aware keys: their matches make the test
     * unknown.
     */
    public enum Pass {
        EQUAL,
        INNER_IS_NULL,
        OUTER_IS_NULL
    }

    /** The lookup values of the outer rows by table field, their range bounds, and the rows that cannot match. */
    private record LookupValues(
            Map<Integer, Vector> keys,
            @Nullable Vector low,
            @Nullable Vector high,
            boolean[] unmatchable) {}

    public KeyRangeFinder(IndexProbe probe, List<Column> layout, TableSource table, OperatorContext context) {
        this.probe = probe;
        this.layout = layout;
        this.fields = table.fields();
        this.tablets = table instanceof PartitionedSource partitioned ? partitioned.layout() : Layout.NONE;
        this.partitions = table instanceof PartitionedSource partitioned
                        && tablets.partitioning().isDeclared()
                ? new PartitionFinder(partitioned.definition())
                : null;
        this.context = context;
    }

    public List<Pass> passes() {
        return probe.keys().stream().anyMatch(key -> key.nulls() == NullRule.UNKNOWN)
                ? List.of(Pass.values())
                : List.of(Pass.EQUAL);
    }

    public boolean hasNullAwareNull(Batch rows, int row) {
        return probe.keys().stream()
                .anyMatch(key -> key.nulls() == NullRule.UNKNOWN
                        && rows.column(Layouts.position(key.value(), layout)).isNull(row));
    }

    List<KeyRanges> ofConstants(PhysicalValues constants) {
        List<Vector> columns = IntStream.range(0, layout.size())
                .mapToObj(column -> Vectors.of(
                        layout.get(column).type(),
                        constants.values().stream()
                                .map(row -> ((Literal) row.get(column)).value())
                                .toList()))
                .toList();
        return of(Batch.of(constants.values().size(), columns), Pass.EQUAL, false);
    }

    public List<KeyRanges> of(Batch rows, Pass pass, boolean firstMatchOnly) {
        LookupValues wanted = wanted(rows, pass);
        List<Integer> prefix = probe.index().fields().stream()
                .takeWhile(wanted.keys()::containsKey)
                .toList();
        Batch keys =
                Batch.of(rows.size(), prefix.stream().map(wanted.keys()::get).toList());
        Batch low = wanted.low() == null ? keys : keys.appendColumns(Batch.of(rows.size(), List.of(wanted.low())));
        Batch high = wanted.high() == null ? keys : keys.appendColumns(Batch.of(rows.size(), List.of(wanted.high())));
        long[] codes = tabletCodes(wanted.keys(), rows.size());
        KeyRows lows = comparable(low);
        KeyRows highs = comparable(high);
        List<KeyRanges> ranges = new ArrayList<>();
        int[] starts = new int[rows.size()];
        int[] ends = new int[rows.size()];
        int count = 0;
        for (int row : order(codes, low)) {
            if (wanted.unmatchable()[row] || lows.compare(row, highs, row) > 0) {
                continue;
            } else if (count > 0 && codes[row] != codes[starts[0]]) {
                ranges.add(new KeyRanges(
                        Tablet.of(codes[starts[0]]),
                        pick(low, starts, count),
                        pick(high, ends, count),
                        firstMatchOnly));
                count = 0;
            }
            if (count == 0 || lows.compare(row, highs, ends[count - 1]) > 0) {
                starts[count] = row;
                ends[count++] = row;
            } else if (highs.compare(row, highs, ends[count - 1]) > 0) {
                ends[count - 1] = row;
            }
        }
        if (count > 0) {
            ranges.add(new KeyRanges(
                    Tablet.of(codes[starts[0]]), pick(low, starts, count), pick(high, ends, count), firstMatchOnly));
        }
        return ranges;
    }

    private LookupValues wanted(Batch rows, Pass pass) {
        Map<Integer, Vector> keys = new HashMap<>();
        boolean[] unmatchable = new boolean[rows.size()];
        for (IndexProbe.Key key : probe.keys()) {
            Vector values = rows.column(Layouts.position(key.value(), layout));
            Pass own = key.nulls() == NullRule.UNKNOWN ? pass : Pass.EQUAL;
            for (int row = 0; key.nulls() != NullRule.MATCHES_NULL && row < rows.size(); row++) {
                unmatchable[row] |= values.isNull(row) != (own == Pass.OUTER_IS_NULL);
            }
            if (own != Pass.OUTER_IS_NULL) {
                keys.put(
                        key.field(),
                        own == Pass.EQUAL
                                ? values
                                : Vectors.repeat(key.value().type(), null, rows.size(), Scratch.HEAP));
            }
        }
        // The bounds apply to the field after all keys, so they are unusable once a key is left out.
        return pass == Pass.OUTER_IS_NULL
                ? new LookupValues(keys, null, null, unmatchable)
                : new LookupValues(
                        keys,
                        bound(probe.low(), rows, unmatchable),
                        bound(probe.high(), rows, unmatchable),
                        unmatchable);
    }

    private @Nullable Vector bound(@Nullable Column column, Batch rows, boolean[] unmatchable) {
        Vector values = column == null ? null : rows.column(Layouts.position(column, layout));
        for (int row = 0; values != null && row < rows.size(); row++) {
            unmatchable[row] |= values.isNull(row);
        }
        return values;
    }

    private long[] tabletCodes(Map<Integer, Vector> keys, int count) {
        Function<List<Integer>, Optional<Batch>> known = wanted -> !wanted.isEmpty()
                        && keys.keySet().containsAll(wanted)
                ? Optional.of(Batch.of(count, wanted.stream().map(keys::get).toList()))
                : Optional.empty();
        int[] ids = known.apply(tablets.partitioning().fields())
                .map(key -> requireNonNull(partitions).partitions(key, Scratch.HEAP))
                .orElse(null);
        Bucketing bucketing = tablets.bucketing();
        int[] buckets = known.apply(bucketing.fields())
                .map(key -> BucketHash.buckets(types(bucketing.fields()), key, bucketing.count(), Scratch.HEAP))
                .orElse(null);
        long[] codes = new long[count];
        Arrays.setAll(
                codes,
                row -> Tablet.code(ids == null ? Tablet.ANY : ids[row], buckets == null ? Tablet.ANY : buckets[row]));
        return codes;
    }

    private int[] order(long[] codes, Batch low) {
        List<SortKey> keys = Stream.concat(Stream.of(Type.BIGINT), keyTypes(low).stream())
                .map(type -> new SortKey(new Column(-1, "key", type), false, true))
                .toList();
        Batch all = Batch.of(low.size(), List.of(new LongVector(low.size(), codes, null)))
                .appendColumns(low);
        try (Reservation memory = context.reserve("the keys of an index join")) {
            return new SortKeys(keys, IntStream.range(0, keys.size()).toArray())
                    .in(all, Scratch.HEAP)
                    .order(memory, context.scheduler(), Parallel.SERIAL);
        }
    }

    private KeyRows comparable(Batch ends) {
        return new KeyRows(keyTypes(ends), ends, Scratch.HEAP);
    }

    private List<Type> keyTypes(Batch ends) {
        return types(probe.index().fields().subList(0, ends.columnCount()));
    }

    private List<Type> types(List<Integer> positions) {
        return positions.stream().map(position -> fields.get(position).type()).toList();
    }

    private static Batch pick(Batch ends, int[] rows, int count) {
        return ends.select(rows, count, Scratch.HEAP).copy();
    }
}
