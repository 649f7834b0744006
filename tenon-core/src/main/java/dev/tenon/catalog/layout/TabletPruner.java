package dev.tenon.catalog.layout;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.DiscreteValues;
import dev.tenon.expression.Expression;
import dev.tenon.expression.FilterPruner;
import dev.tenon.expression.RangePruner;
import dev.tenon.function.Environment;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Partition and bucket pruning: finds the tablets that may contain rows that pass a scan's filters. */
public final class TabletPruner {
    /** With more key combinations than this, every bucket is hit anyway. */
    private static final int MAX_KEYS = 1 << 14;

    private final PartitionedSource source;
    private final Map<Column, Integer> fields;
    private final List<Expression> filters;

    /** @param fields the table field of each column that the filters read */
    public TabletPruner(PartitionedSource source, Map<Column, Integer> fields, List<Expression> filters) {
        this.source = source;
        this.fields = fields;
        this.filters = filters;
    }

    /** Prunes by the filters, each of which is also evaluated for the keys that a partition lists. */
    public TabletSelection byConstants(Environment environment) {
        FilterPruner pruner = new FilterPruner(filters, environment);
        return keeping(
                ofField -> pruner.mayMatch(column -> ofField.apply(requireNonNull(fields.get(column)))),
                field -> Optional.empty());
    }

    /**
     * Prunes by the filters and by runtime filters.
     *
     * @param mayOccur whether a wanted value of a field may be in a range
     * @param listed all wanted values of a field, if they are few
     */
    public TabletSelection byKeys(BiPredicate<Integer, ValueRange> mayOccur, IntFunction<Optional<Vector>> listed) {
        List<Integer> key = source.layout().partitioning().fields();
        return keeping(
                ofField -> key.stream().allMatch(field -> mayOccur.test(field, ofField.apply(field)))
                        && filters.stream()
                                .allMatch(filter -> RangePruner.mayMatch(
                                        filter, column -> ofField.apply(requireNonNull(fields.get(column))))),
                listed);
    }

    /** {@code wanted} is given the range of each field in a partition. */
    private TabletSelection keeping(Predicate<IntFunction<ValueRange>> wanted, IntFunction<Optional<Vector>> listed) {
        Partitioning partitioning = source.layout().partitioning();
        Set<Integer> kept = partitioning.partitions().stream()
                .filter(partition -> source.tablets().partitions().contains(partition.id()))
                .filter(partition -> !partitioning.isDeclared() || mayMatch(partition, wanted))
                .map(Partition::id)
                .collect(Collectors.toSet());
        TabletSelection tablets = source.tablets().keepingPartitions(kept::contains);
        return buckets(listed).map(tablets::keepingBuckets).orElse(tablets);
    }

    private boolean mayMatch(Partition partition, Predicate<IntFunction<ValueRange>> wanted) {
        List<Integer> key = source.layout().partitioning().fields();
        List<Type> types = source.definition().types(key);
        List<List<ValueRange>> ranges = IntStream.range(0, key.size())
                .mapToObj(column -> partition.ranges(column, types.get(column)))
                .toList();
        return IntStream.range(0, ranges.get(0).size())
                .anyMatch(choice -> wanted.test(field ->
                        key.contains(field) ? ranges.get(key.indexOf(field)).get(choice) : ValueRange.UNKNOWN));
    }

    /** The buckets of all combinations of the bucket columns' wanted values; empty unless each column has only a few. */
    private Optional<Set<Integer>> buckets(IntFunction<Optional<Vector>> listed) {
        Bucketing bucketing = source.layout().bucketing();
        Batch keys = Batch.of(1, List.of());
        for (int field : bucketing.fields()) {
            Vector values = Stream.concat(constants(field).stream(), listed.apply(field).stream())
                    .min(Comparator.comparingInt(Vector::size))
                    .orElse(null);
            if (values == null || (long) keys.size() * values.size() > MAX_KEYS) {
                return Optional.empty();
            }
            int count = keys.size() * values.size();
            int[] earlier =
                    IntStream.range(0, count).map(row -> row / values.size()).toArray();
            int[] added =
                    IntStream.range(0, count).map(row -> row % values.size()).toArray();
            keys = keys.select(earlier, count, Scratch.HEAP)
                    .appendColumns(Batch.of(count, List.of(values.gather(added, count, Scratch.HEAP))));
        }
        int[] buckets = BucketHash.buckets(
                source.definition().types(bucketing.fields()), keys, bucketing.count(), Scratch.HEAP);
        return bucketing.isHashed()
                ? Optional.of(Arrays.stream(buckets).boxed().collect(Collectors.toSet()))
                : Optional.empty();
    }

    private Optional<Vector> constants(int field) {
        return fields.entrySet().stream()
                .filter(entry -> entry.getValue() == field)
                .flatMap(entry -> DiscreteValues.asVector(entry.getKey(), filters).stream())
                .findFirst();
    }
}
