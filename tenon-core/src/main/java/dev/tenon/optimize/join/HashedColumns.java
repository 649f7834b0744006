package dev.tenon.optimize.join;

import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.expression.Column;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalUnnest;
import dev.tenon.plan.physical.PhysicalWindow;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A hash partitioning of rows, such as a table's buckets. For each hashed value, in order, it lists the columns that
 * equal that value in every row.
 */
public record HashedColumns(List<Set<Column>> columns) {
    public static HashedColumns of(List<Column> keys) {
        return new HashedColumns(Lists.map(keys, Set::of));
    }

    public static HashedColumns of(PhysicalScan scan, Bucketing bucketing) {
        return new HashedColumns(Lists.map(
                bucketing.fields(),
                field -> Set.copyOf(Lists.filter(
                        scan.columns(), column -> field.equals(scan.fields().get(column))))));
    }

    /** Whether rows with equal keys are in the same partition. */
    public boolean isSubsetOf(Collection<Column> keys) {
        return columns.stream().noneMatch(equal -> Collections.disjoint(equal, keys));
    }

    /** The partitioning of a unary node's output, if the node can run on each partition separately. */
    public Optional<HashedColumns> through(PhysicalPlan node) {
        if (node instanceof PhysicalProject project) {
            return Optional.of(map(position -> project.assignments().stream()
                    .filter(assignment -> RuntimeFilterPlacement.filteredColumn(assignment.value())
                            .filter(columns.get(position)::contains)
                            .isPresent())
                    .map(Assignment::column)));
        }
        if (node instanceof PhysicalUnnest unnest) {
            return Optional.of(map(position -> columns.get(position).stream().filter(unnest.passed()::contains)));
        }
        boolean keeps = node instanceof PhysicalFilter
                || (node instanceof PhysicalAggregate aggregate && isSubsetOf(aggregate.keys()))
                || (node instanceof PhysicalWindow window && isSubsetOf(window.partition()));
        return keeps ? Optional.of(this) : Optional.empty();
    }

    /**
     * The partitioning after a partition-wise join. Padded columns are left out: a padded NULL is in the partition of
     * its row's other side, not in that of NULL.
     */
    public HashedColumns joined(JoinKind kind, HashedColumns build) {
        return map(position -> Stream.concat(
                kind.padsLeft() ? Stream.empty() : columns.get(position).stream(),
                kind.padsRight() ? Stream.empty() : build.columns().get(position).stream()));
    }

    /** One join key for each hashed value, on the given side. Empty if a value has no key, or only a null-aware one. */
    public List<JoinKey> keysOn(List<JoinKey> keys, Function<JoinKey, Column> side) {
        return pick((position, key) -> columns.get(position).contains(side.apply(key)), keys);
    }

    /** As {@link #keysOn}, for keys that pair these values with a build side's, position by position. */
    public List<JoinKey> keysPairing(List<JoinKey> keys, HashedColumns build) {
        return build.columns().size() != columns.size()
                ? List.of()
                : pick(
                        (position, key) -> columns.get(position).contains(key.probe())
                                && build.columns().get(position).contains(key.build()),
                        keys);
    }

    private List<JoinKey> pick(BiPredicate<Integer, JoinKey> fits, List<JoinKey> keys) {
        List<JoinKey> picked = IntStream.range(0, columns.size())
                .boxed()
                .flatMap(position -> keys.stream()
                        .filter(key -> key.nulls() != JoinKey.NullRule.UNKNOWN && fits.test(position, key))
                        .limit(1))
                .toList();
        return picked.size() == columns.size() ? picked : List.of();
    }

    private HashedColumns map(IntFunction<Stream<Column>> mapping) {
        return new HashedColumns(IntStream.range(0, columns.size())
                .mapToObj(position -> mapping.apply(position).collect(Collectors.toSet()))
                .toList());
    }

    /** Whether the keys are these values, in order. */
    public boolean are(List<Column> keys) {
        return keys.size() == columns.size()
                && IntStream.range(0, keys.size())
                        .allMatch(position -> columns.get(position).contains(keys.get(position)));
    }

    /** Adds the build keys that an inner join equates with one of the columns. */
    public HashedColumns withEqualKeys(List<JoinKey> keys) {
        return map(position -> Stream.concat(
                columns.get(position).stream(),
                keys.stream()
                        .filter(key -> columns.get(position).contains(key.probe()))
                        .map(JoinKey::build)));
    }
}
