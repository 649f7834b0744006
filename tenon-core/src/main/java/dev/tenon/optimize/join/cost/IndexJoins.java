package dev.tenon.optimize.join.cost;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.DiscreteValues;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.join.graph.IndexPath;
import dev.tenon.optimize.join.graph.JoinMethod;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.JoinKey.NullRule;
import dev.tenon.plan.Lists;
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
 * Finds and costs the index nested loop for a join. Its inner side must be a scan of an indexed table, below any
 * filters, projections and {@link StreamingJoins} joins.
 */
public final class IndexJoins {
    private final Settings settings;
    private final IdentityHashMap<PhysicalPlan, Optional<Inner>> inners = new IdentityHashMap<>();

    /** An inner side that can be looked up. {@code fields} maps its columns to the fields of the scan. */
    private record Inner(PhysicalScan scan, Map<Column, Integer> fields, LookupCosts costs) {
        Optional<Integer> fieldOf(Expression value) {
            return RuntimeFilterPlacement.filteredColumn(value).map(fields::get);
        }
    }

    public IndexJoins(Settings settings) {
        this.settings = settings;
    }

    /** The same join through the best index on its build side. */
    Optional<JoinTree.Node> withIndex(JoinTree.Node node) {
        Optional<Inner> table = node.kind().defersRightRows() ? Optional.empty() : inner(node.build());
        return table.flatMap(inner -> JoinMethod.ofFetchedRows(node.condition())
                .flatMap(method -> paths(node, method, inner).stream()
                        .min(Comparator.comparingDouble(path -> inner.costs()
                                .ofLookups(path, node.probe().estimate().rows(), batchSize())))
                        .map(path -> node.using(method.through(path)))));
    }

    /** The cost of scanning a leaf for this share of its rows; empty unless an index lookup competes with that scan. */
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

    /**
     * Whether a lookup may stop at its first row: only the key decides whether a row matches, and the join needs one
     * match.
     */
    public boolean firstMatchOnly(JoinTree.Node node) {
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

    /** Removes any constant index lookup from the scan of an inner side, since the join's lookup replaces it. */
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
                .forEach((column, field) -> DiscreteValues.of(
                                column, inner.scan().filters())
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
                .filter(conjunct -> !Conditions.needsGuard(conjunct))
                .flatMap(conjunct ->
                        Conditions.acrossJoin(conjunct, node.condition().isProbe()).stream());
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
                .anyMatch(value -> value != null && !Expressions.isConstant(value));
    }

    private Optional<Inner> inner(JoinTree tree) {
        return tree.match(leaf -> inners.computeIfAbsent(leaf.subplan().plan(), this::inner), this::innerBelow);
    }

    private Optional<Inner> innerBelow(JoinTree.Node node) {
        return inner(node.probe())
                .filter(table -> node.build() instanceof JoinTree.Leaf small
                        && StreamingJoins.passesThrough(
                                node.kind(),
                                node.method().algorithm(),
                                small.subplan().plan(),
                                settings));
    }

    private Optional<Inner> inner(PhysicalPlan plan) {
        if (!PhysicalPlans.isDeterministic(plan)) {
            // A row is fetched once for each batch of outer rows that needs it, and a volatile call would be drawn each
            // time.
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
                ? inner(join.probe()).filter(table -> StreamingJoins.passesThrough(join, settings))
                : Optional.empty();
    }
}
