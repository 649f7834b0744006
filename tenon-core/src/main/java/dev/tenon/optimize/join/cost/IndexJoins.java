package dev.tenon.optimize.join.cost;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.PinnedValues;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.join.graph.IndexPath;
import dev.tenon.optimize.join.graph.JoinMethod;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.JoinKey.NullRule;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Finds the index nested loop for a join, where there is one. Its inner side is a scan of a table with an index, beneath
 * any filters, projections and {@link Streaming} joins.
 */
public final class IndexJoins {
    private final Settings settings;
    private final IdentityHashMap<PhysicalPlan, Optional<Inner>> inners = new IdentityHashMap<>();

    /** {@code fields} has the columns of the inner side that are fields of the scan. */
    private record Inner(PhysicalScan scan, Map<Column, Integer> fields, LookupCosts costs) {
        Optional<Integer> fieldOf(Expression value) {
            return RuntimeFilterPlacement.filteredColumn(value).map(fields::get);
        }
    }

    public IndexJoins(Settings settings) {
        this.settings = settings;
    }

    /** The same join through the best index on its build side. */
    Optional<JoinTree.Node> serve(JoinTree.Node node) {
        Optional<Inner> table = node.kind().owesRightRows() ? Optional.empty() : inner(node.build());
        return table.flatMap(inner -> JoinMethod.ofFetchedRows(node.condition())
                .flatMap(method -> paths(node, method, inner).stream()
                        .min(Comparator.comparingDouble(path -> inner.costs()
                                .ofLookups(path, node.probe().estimate().rows(), batchSize())))
                        .map(path -> node.using(method.through(path)))));
    }

    /** What reading a leaf costs when this share of its rows is wanted, if it might have been looked up instead. */
    OptionalDouble scanCost(JoinTree.Leaf leaf, double share) {
        Inner inner = inner(leaf).orElse(null);
        return inner == null || inner.scan().lookup() != null
                ? OptionalDouble.empty()
                : OptionalDouble.of(inner.costs().ofScan(inner.scan().rows() * share));
    }

    double lookupCost(JoinTree.Node node, double outerRows) {
        return costsOf(node).ofLookups(requireNonNull(node.method().lookup()), Math.max(1, outerRows), batchSize());
    }

    long affordableRows(JoinTree.Node node) {
        return costsOf(node).affordableRows(requireNonNull(node.method().lookup()), batchSize());
    }

    /** Whether nothing but its key decides if an inner row matches, and one match is all that the join asks. */
    public boolean oneIsEnough(JoinTree.Node node) {
        JoinMethod method = node.method();
        Inner inner = inner(node.build()).orElseThrow();
        IndexPath path = requireNonNull(method.lookup());
        List<Expression> deciding = Lists.concat(
                Lists.map(Lists.concat(method.keys(), method.nullAwareKeys()), EquiCondition::right),
                Expressions.columnsOf(inner.scan().filters()));
        return !node.kind().outputsRight()
                && node.build() instanceof JoinTree.Leaf leaf
                && leaf.subplan().plan() instanceof PhysicalScan
                && method.residual().isEmpty()
                && method.test().isEmpty()
                && method.inequalities().isEmpty()
                && method.nullAwareKeys().size() <= 1
                && deciding.stream()
                        .allMatch(value -> inner.fieldOf(value)
                                .filter(path.prefix()::contains)
                                .isPresent());
    }

    /** The inner side of such a join, whose scan has no use for a lookup of its own. */
    public static PhysicalPlan lookedUp(PhysicalPlan plan) {
        if (plan instanceof PhysicalScan scan) {
            return scan.withLookup(null);
        }
        List<PhysicalPlan> inputs = new ArrayList<>(plan.inputs());
        inputs.set(0, lookedUp(inputs.get(0)));
        return plan.withInputs(inputs);
    }

    private int batchSize() {
        return settings.get(Setting.RESCAN_BATCH_SIZE);
    }

    private LookupCosts costsOf(JoinTree.Node node) {
        return inner(node.build()).orElseThrow().costs();
    }

    private static List<IndexPath> paths(JoinTree.Node node, JoinMethod method, Inner inner) {
        List<IndexPath.Key> keys = new ArrayList<>();
        for (EquiCondition key : method.keys()) {
            inner.fieldOf(key.right())
                    .ifPresent(field -> keys.add(new IndexPath.Key(
                            field, key.left(), key.matchesNull() ? NullRule.MATCHES_NULL : NullRule.NO_MATCH)));
        }
        inner.scan()
                .fields()
                .forEach((column, field) -> PinnedValues.of(column, inner.scan().filters())
                        .filter(values -> values.size() == 1)
                        .ifPresent(values -> keys.add(new IndexPath.Key(field, values.get(0), NullRule.MATCHES_NULL))));
        method.nullAwareKeys().stream()
                .flatMap(
                        key -> inner
                                .fieldOf(key.right())
                                .map(field -> new IndexPath.Key(field, key.left(), NullRule.UNKNOWN))
                                .stream())
                .limit(1)
                .forEach(keys::add);
        List<IndexPath.Bound> bounds = new ArrayList<>();
        Stream<Comparison> others = method.residual().stream()
                .filter(term -> !Conditions.needsGuard(term))
                .flatMap(term -> Conditions.across(term, node.condition().isProbe()).stream());
        Stream.concat(method.inequalities().stream(), others)
                .filter(bound -> bound.operator().isInequality())
                .forEach(bound -> inner.fieldOf(bound.right())
                        .ifPresent(field -> bounds.add(
                                new IndexPath.Bound(field, !bound.operator().isUpperBound(), bound.left()))));
        bounds.addAll(IndexScans.constantBounds(inner.scan()));
        // Constants alone would fetch the same rows for every batch.
        return Lists.filter(
                IndexPath.all(inner.scan(), keys, bounds, node.probe().estimate()), IndexJoins::dependsOnOuterRow);
    }

    private static boolean dependsOnOuterRow(IndexPath path) {
        Stream<Expression> sought = path.keys().stream()
                .filter(key -> path.prefix().contains(key.field()))
                .map(IndexPath.Key::value);
        return Stream.concat(sought, Stream.of(path.low(), path.high()))
                .anyMatch(value -> value != null && !(value instanceof Literal));
    }

    private Optional<Inner> inner(JoinTree tree) {
        return tree.match(leaf -> inners.computeIfAbsent(leaf.subplan().plan(), this::inner), this::innerBelow);
    }

    private Optional<Inner> innerBelow(JoinTree.Node node) {
        return inner(node.probe())
                .filter(table -> node.build() instanceof JoinTree.Leaf small
                        && Streaming.passesThrough(
                                node.kind(),
                                node.method().algorithm(),
                                small.subplan().plan(),
                                settings));
    }

    private Optional<Inner> inner(PhysicalPlan plan) {
        if (!PhysicalPlans.isDeterministic(plan)) {
            // A row is fetched for each batch of outer rows that wants it, and would be drawn for each time.
            return Optional.empty();
        } else if (plan instanceof PhysicalScan scan) {
            return LookupCosts.of(scan).map(costs -> new Inner(scan, scan.fields(), costs));
        } else if (plan instanceof PhysicalProject project) {
            return inner(project.input()).map(below -> {
                Map<Column, Integer> fields = new HashMap<>();
                project.assignments()
                        .forEach(assignment -> below.fieldOf(assignment.value())
                                .ifPresent(field -> fields.put(assignment.column(), field)));
                return new Inner(below.scan(), fields, below.costs());
            });
        } else if (plan instanceof PhysicalFilter filter) {
            return inner(filter.input());
        }
        return plan instanceof PhysicalJoin join
                ? inner(join.probe()).filter(table -> Streaming.passesThrough(join, settings))
                : Optional.empty();
    }
}
