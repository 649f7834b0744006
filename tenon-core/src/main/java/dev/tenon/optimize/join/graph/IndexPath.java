package dev.tenon.optimize.join.graph;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.source.IndexedSource;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.RangeShare;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.JoinKey.NullRule;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalScan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An access path through one index: an {@link IndexProbe} whose values are still expressions over the outer rows.
 *
 * @param matchesPerKey how many rows of the table a lookup is expected to find
 */
public record IndexPath(
        PhysicalScan scan,
        Index index,
        List<Key> keys,
        @Nullable Expression low,
        @Nullable Expression high,
        double matchesPerKey) {
    public record Key(int field, Expression value, NullRule nulls) {}

    /** {@code field < value}, or the same with another inequality. */
    public record Bound(int field, boolean upper, Expression value) {}

    /**
     * One path for each index whose first field has a key or a bound. Of several keys or bounds for a field, the first
     * is used.
     */
    public static List<IndexPath> all(PhysicalScan scan, List<Key> offered, List<Bound> bounds, Estimate outer) {
        Map<Integer, Key> keys = new LinkedHashMap<>();
        offered.forEach(key -> keys.putIfAbsent(key.field(), key));
        List<IndexPath> paths = new ArrayList<>();
        for (Index index : ((IndexedSource) scan.source()).indexes()) {
            List<Integer> prefix =
                    index.fields().stream().takeWhile(keys::containsKey).toList();
            int next = prefix.size() < index.fields().size() ? index.fields().get(prefix.size()) : -1;
            Expression low = bound(bounds, next, false);
            Expression high = bound(bounds, next, true);
            if (!prefix.isEmpty() || low != null || high != null) {
                List<Key> used = Lists.filter(
                        keys.values(),
                        key -> prefix.contains(key.field())
                                || (key.nulls() != NullRule.UNKNOWN && routes(scan, key.field())));
                double share = low == null && high == null ? 1 : RangeShare.of(scan.source(), next, low, high, outer);
                paths.add(
                        new IndexPath(scan, index, used, low, high, rowsPerKey(scan.source(), index, prefix) * share));
            }
        }
        return paths;
    }

    public boolean hasKey(int field) {
        return keys.stream().anyMatch(key -> key.field() == field);
    }

    /** The longest prefix of the index's fields that have keys. */
    public List<Integer> prefix() {
        return index.fields().stream().takeWhile(this::hasKey).toList();
    }

    /** The keys and bounds, as expressions over an outer row. */
    public List<Expression> values() {
        return Stream.of(keys.stream().map(Key::value), Stream.ofNullable(low), Stream.ofNullable(high))
                .flatMap(Function.identity())
                .toList();
    }

    /** {@code columns} maps each of the {@link #values} to the outer column that holds it. */
    public IndexProbe probe(Function<Expression, Column> columns, boolean firstMatchOnly, long maxOuterRows) {
        return new IndexProbe(
                index,
                Lists.map(keys, key -> new IndexProbe.Key(key.field(), columns.apply(key.value()), key.nulls())),
                low == null ? null : columns.apply(low),
                high == null ? null : columns.apply(high),
                firstMatchOnly,
                maxOuterRows);
    }

    private static @Nullable Expression bound(List<Bound> bounds, int field, boolean upper) {
        return bounds.stream()
                .filter(bound -> bound.field() == field && bound.upper() == upper)
                .map(Bound::value)
                .findFirst()
                .orElse(null);
    }

    private static boolean routes(PhysicalScan scan, int field) {
        return scan.source() instanceof PartitionedSource table
                && (table.layout().partitioning().fields().contains(field)
                        || table.layout().bucketing().fields().contains(field));
    }

    private static double rowsPerKey(TableSource table, Index index, List<Integer> prefix) {
        if (index.isUnique() && prefix.equals(index.fields())) {
            return 1;
        }
        double rows = (double) table.rowCount();
        for (int field : prefix) {
            rows /= Math.max(1, table.sample().statistics(field).distinct());
        }
        return Math.max(1, rows);
    }
}
