package dev.tenon.optimize.inequality;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.vector.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A planned join on inequalities that makes far more pairs than it reads rows, as seen from an aggregation or window above
 * it. Its inner side is the one whose matches are to be reduced, and becomes the build side.
 *
 * <p>Projections, filters and other joins may be between the two. None of those tests an inner column or pads the pairs with
 * NULLs, so they treat all pairs of one outer row alike. Join ordering has already put the joins that can below this one.
 */
final class InequalityJoin {
    /** With fewer pairs for each input row, making them is about as cheap as sorting the inner side. */
    private static final int MIN_PAIRS_PER_ROW = 2;

    private final List<Step> path;
    private final PhysicalJoin join;
    private final boolean mirrored;
    private final InequalityCondition condition;

    /** The inner columns that are keys, each with the outer value that it equals. */
    private final List<Assignment> innerKeys;

    private final List<Column> innerColumns;

    /** The columns that the path computes from inner columns. */
    private final Map<Column, Expression> definitions = new HashMap<>();

    /** A node above the join, and the input that leads to it. */
    private record Step(PhysicalPlan node, int input) {}

    private InequalityJoin(List<Step> path, PhysicalJoin join, boolean mirrored, InequalityCondition condition) {
        this.path = path;
        this.join = join;
        this.mirrored = mirrored;
        this.condition = condition;
        Map<Column, Assignment> keys = new LinkedHashMap<>();
        for (EquiCondition key : condition.keys()) {
            if (!isLeftJoin() && key.right() instanceof Column column && Keys.equalValuesAreIdentical(column.type())) {
                keys.putIfAbsent(column, new Assignment(column, key.left()));
            }
        }
        keys.keySet().retainAll(join.columns());
        this.innerKeys = List.copyOf(keys.values());
        this.innerColumns = Lists.filter(inner().columns(), column -> !keys.containsKey(column));
    }

    static boolean makesManyPairs(PhysicalJoin join) {
        return join.rows()
                > MIN_PAIRS_PER_ROW * (join.probe().rows() + join.build().rows());
    }

    /** The joins at and below a node, each first with its build side as the inner one. */
    static List<InequalityJoin> within(PhysicalPlan top) {
        List<InequalityJoin> found = new ArrayList<>();
        collect(top, List.of(), found);
        return found;
    }

    private static void collect(PhysicalPlan node, List<Step> path, List<InequalityJoin> found) {
        if (!PhysicalPlans.isDeterministic(node)) {
            return;
        }
        if (node instanceof PhysicalJoin join && makesManyPairs(join)) {
            of(path, join, false).ifPresent(found::add);
            of(path, join, true).ifPresent(found::add);
        }
        for (int input = 0; input < node.inputs().size(); input++) {
            if (passesRows(node, input)) {
                collect(node.inputs().get(input), Lists.concat(List.of(new Step(node, input)), path), found);
            }
        }
    }

    private static boolean passesRows(PhysicalPlan node, int input) {
        if (node instanceof PhysicalJoin join) {
            JoinKind kind = join.kind();
            return input == 0
                    ? kind.outputsLeft() && !kind.padsLeft()
                    : kind.outputsRight() && !kind.padsRight() && findsAllPairs(join);
        }
        return node instanceof PhysicalProject
                || node instanceof PhysicalFilter
                || (node instanceof PhysicalWith && input == 1);
    }

    private static boolean findsAllPairs(PhysicalJoin join) {
        return join.algorithm() != JoinAlgorithm.ASOF
                && join.search().lookup() == null
                && join.search().merges().isEmpty();
    }

    private static Optional<InequalityJoin> of(List<Step> path, PhysicalJoin join, boolean mirrored) {
        boolean keepsOuter = join.kind() == (mirrored ? JoinKind.RIGHT : JoinKind.LEFT);
        JoinSearch search = join.search();
        if (!(join.kind() == JoinKind.INNER || keepsOuter)
                || !findsAllPairs(join)
                || (mirrored && !join.decision().sidesByCost())) {
            return Optional.empty();
        }
        List<Expression> conjuncts = new ArrayList<>();
        for (JoinKey key : search.keys()) {
            conjuncts.add(new EquiCondition(key.probe(), key.build(), key.nulls() == JoinKey.NullRule.MATCHES_NULL)
                    .condition());
        }
        search.inequalities()
                .forEach(bound -> conjuncts.add(new Comparison(bound.operator(), bound.probe(), bound.build())));
        conjuncts.addAll(Expressions.conjuncts(join.residual()));
        // With keys, the residual implies the alternatives.
        for (List<JoinArm> arms : search.keys().isEmpty() ? search.alternatives() : List.<List<JoinArm>>of()) {
            conjuncts.addAll(Expressions.conjuncts(Expressions.or(Lists.map(arms, JoinArm::condition))));
        }
        Map<Column, Expression> operands = new HashMap<>();
        PhysicalJoin bare = join.withInputs(
                withoutOperands(join.probe(), join, operands), withoutOperands(join.build(), join, operands));
        return InequalityCondition.of(
                        Lists.map(conjuncts, conjunct -> Expressions.substitute(conjunct, operands)),
                        (mirrored ? bare.build() : bare.probe()).columns()::contains)
                .filter(condition -> !condition.bounds().isEmpty())
                .map(condition -> new InequalityJoin(path, bare, mirrored, condition))
                .filter(InequalityJoin::tracePath);
    }

    /** Removes a projection that only computes operands of the join's condition, and adds those to {@code operands}. */
    private static PhysicalPlan withoutOperands(
            PhysicalPlan side, PhysicalJoin join, Map<Column, Expression> operands) {
        if (!(side instanceof PhysicalProject project)) {
            return side;
        }
        List<Assignment> computed = Lists.filter(project.assignments(), Assignment::isNew);
        if (computed.isEmpty()
                || computed.stream()
                        .anyMatch(operand -> join.columns().contains(operand.column())
                                || !Expressions.isDeterministic(operand.value())
                                || Conditions.needsGuard(operand.value()))) {
            return side;
        }
        operands.putAll(Nodes.definitions(computed));
        return project.input();
    }

    /** Collects the definitions, and returns false if a node tests an inner column. */
    private boolean tracePath() {
        for (Step step : path) {
            if (step.node() instanceof PhysicalProject project) {
                for (Assignment assignment : Lists.filter(project.assignments(), Assignment::isNew)) {
                    Expression value = resolve(assignment.value());
                    if (readsInner(value)) {
                        definitions.put(assignment.column(), value);
                    }
                }
                continue;
            }
            List<Column> searched =
                    step.node() instanceof PhysicalJoin above ? above.search().columns() : List.of();
            if (dependsOnInner(Lists.concat(step.node().expressions(), searched))) {
                return false;
            }
        }
        return true;
    }

    PhysicalPlan outer() {
        return mirrored ? join.build() : join.probe();
    }

    PhysicalPlan inner() {
        return mirrored ? join.probe() : join.build();
    }

    /** The outer side is on the left. */
    InequalityCondition condition() {
        return condition;
    }

    boolean isLeftJoin() {
        return join.kind() != JoinKind.INNER;
    }

    /** The inner columns that differ among the pairs of one outer row. */
    List<Column> innerColumns() {
        return innerColumns;
    }

    /** An expression over the top of the path, with whatever it reads of the inner side in terms of the inner columns. */
    Expression resolve(Expression value) {
        return Expressions.substitute(value, definitions);
    }

    /** Columns of the top of the path in terms of the join's, if the path only projects. */
    Optional<List<Expression>> throughProjections(List<Column> columns) {
        List<Expression> values = List.copyOf(columns);
        for (int index = path.size() - 1; index >= 0; index--) {
            if (!(path.get(index).node() instanceof PhysicalProject project)) {
                return Optional.empty();
            }
            values =
                    Lists.map(values, value -> Expressions.substitute(value, Nodes.definitions(project.assignments())));
        }
        return Optional.of(values);
    }

    OrderKey resolve(OrderKey key) {
        return key.substituted(definitions);
    }

    /** Whether any of these expressions over the top of the path can differ among the pairs of one outer row. */
    boolean dependsOnInner(List<? extends Expression> values) {
        return values.stream().anyMatch(value -> readsInner(resolve(value)));
    }

    /** The order of an outer row's pairs, in a window that needs at most the first of them. Otherwise empty. */
    List<OrderKey> orderOfFirstMatch(PhysicalWindow window) {
        return window.top() != 1 || dependsOnInner(window.partition())
                ? List.of()
                : Lists.filter(
                        Lists.map(window.order(), key -> resolve(OrderKey.of(key))), key -> readsInner(key.value()));
    }

    boolean readsInner(Expression resolved) {
        return Conditions.readsAny(resolved, innerColumns);
    }

    /** Those of the join's output columns that are in this plan. */
    List<Column> outputsOf(PhysicalPlan side) {
        return Lists.filter(join.columns(), side.columns()::contains);
    }

    /** A join of the same kind with the outer side as its probe side, and one row for each outer row. */
    PhysicalJoin newJoin(
            JoinAlgorithm algorithm,
            PhysicalPlan probe,
            PhysicalPlan build,
            JoinSearch search,
            List<Expression> residual,
            List<Column> columns,
            String reason) {
        double cost = join.decision().cost();
        return new PhysicalJoin(
                algorithm,
                kind(),
                probe,
                build,
                search,
                Expressions.and(residual),
                null,
                columns,
                List.of(),
                new JoinDecision(
                        reason,
                        cost * (probe.rows() + build.rows()) / join.rows(),
                        List.of(new JoinDecision.Alternative("every pair", cost)),
                        false),
                placement(),
                probe.rows());
    }

    /** The same join of other rows, which still makes every pair. */
    PhysicalJoin withSides(PhysicalPlan outer, PhysicalPlan inner, JoinSearch search, List<Column> columns) {
        return new PhysicalJoin(
                algorithmFor(search),
                kind(),
                outer,
                inner,
                search,
                Literal.TRUE,
                null,
                columns,
                List.of(),
                join.decision(),
                placement(),
                join.rows());
    }

    /** With keys, a build side that is too large is split by their hash. */
    static JoinAlgorithm algorithmFor(JoinSearch search) {
        return search.keys().isEmpty() ? JoinAlgorithm.RANGE : JoinAlgorithm.HASH;
    }

    private JoinKind kind() {
        return isLeftJoin() ? JoinKind.LEFT : JoinKind.INNER;
    }

    private Placement placement() {
        List<Placement.DistributionHint> hints = join.placement().hints();
        return Placement.withHints(mirrored ? Lists.map(hints, Placement.DistributionHint::mirrored) : hints);
    }

    /** The outer columns that {@link #withInnerKeys} and the path read. */
    List<Column> outerColumns() {
        return Lists.union(outputsOf(outer()), Expressions.columnsOf(Lists.map(innerKeys, Assignment::value)));
    }

    /** Adds the inner keys to rows that have only the outer ones. */
    PhysicalPlan withInnerKeys(PhysicalPlan rows) {
        return innerKeys.isEmpty()
                ? rows
                : new PhysicalProject(
                        rows, Lists.concat(Lists.map(rows.columns(), Assignment::keep), innerKeys), rows.rows());
    }

    /** The path over another join. It no longer computes what that has no columns for, and passes on those {@code needed}. */
    PhysicalPlan replacedBy(PhysicalPlan replacement, Set<Column> needed) {
        double share = replacement.rows() / join.rows();
        PhysicalPlan plan = replacement;
        for (Step step : path) {
            List<PhysicalPlan> inputs = new ArrayList<>(step.node().inputs());
            List<Column> available = plan.columns();
            List<Column> lost =
                    Lists.filter(inputs.set(step.input(), plan).columns(), column -> !available.contains(column));
            List<Column> passed = Lists.filter(
                    inputs.stream().flatMap(input -> input.columns().stream()).toList(), needed::contains);
            plan = rebuilt(
                    step.node().withInputs(inputs),
                    lost,
                    passed,
                    Math.max(1, step.node().rows() * share));
        }
        return plan;
    }

    private static PhysicalPlan rebuilt(PhysicalPlan node, List<Column> lost, List<Column> passed, double rows) {
        if (node instanceof PhysicalProject project) {
            List<Assignment> kept =
                    Lists.filter(project.assignments(), assignment -> !Conditions.readsAny(assignment.value(), lost));
            return new PhysicalProject(project.input(), Lists.union(kept, Lists.map(passed, Assignment::keep)), rows);
        } else if (node instanceof PhysicalJoin above) {
            return new PhysicalJoin(
                    above.algorithm(),
                    above.kind(),
                    above.probe(),
                    above.build(),
                    above.search(),
                    above.residual(),
                    above.mark(),
                    Lists.union(Lists.filter(above.columns(), column -> !lost.contains(column)), passed),
                    above.runtimeFilters(),
                    above.decision(),
                    above.placement(),
                    rows);
        }
        return node instanceof PhysicalFilter filter
                ? new PhysicalFilter(filter.input(), filter.condition(), rows)
                : node;
    }
}
