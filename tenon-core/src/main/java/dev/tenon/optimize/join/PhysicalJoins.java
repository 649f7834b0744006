package dev.tenon.optimize.join;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.join.cost.IndexJoins;
import dev.tenon.optimize.join.cost.JoinDecisions;
import dev.tenon.optimize.join.graph.IndexPath;
import dev.tenon.optimize.join.graph.JoinMethod;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKey.NullRule;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Mark;
import dev.tenon.plan.Placement;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns the chosen join tree into physical joins, with projections that compute their keys and drop unneeded columns.
 */
final class PhysicalJoins {
    private final OptimizerContext context;
    private final JoinDecisions decisions;

    PhysicalJoins(OptimizerContext context, JoinDecisions decisions) {
        this.context = context;
        this.decisions = decisions;
    }

    /** A plan with at least those of the needed columns that the tree has. */
    PhysicalPlan build(JoinTree tree, Set<Column> needed) {
        return tree.match(leaf -> leaf.subplan().plan(), node -> filteredJoin(node, needed));
    }

    private PhysicalPlan filteredJoin(JoinTree.Node node, Set<Column> needed) {
        PhysicalPlan join = join(node, with(needed, node.filters()));
        return node.filters().isEmpty()
                ? join
                : new PhysicalFilter(
                        join, Expressions.and(node.filters()), node.estimate().rows());
    }

    private PhysicalPlan join(JoinTree.Node node, Set<Column> needed) {
        Mark mark = node.mark();
        JoinMethod method = node.method().withinKeys(node.condition());
        Set<Column> read = with(
                needed,
                Lists.concat(node.condition().conjuncts(), node.condition().test()));
        Side probe = new Side(build(node.probe(), read));
        IndexPath path = method.lookup();
        Side build =
                new Side(path == null ? build(node.build(), read) : IndexJoins.lookedUp(build(node.build(), read)));
        IndexProbe lookup = path == null
                ? null
                : path.probe(
                        probe::key,
                        decisions.indexes().firstMatchOnly(node),
                        decisions.algorithms().maxOuterRows(node));
        context.firedIf(
                Rule.INDEX_JOINS,
                () -> lookup != null && !decisions.algorithms().demandsIndex(node));
        JoinSearch search = search(method, probe, build, lookup);
        List<Column> outputs = new ArrayList<>(node.kind().outputsLeft() ? probe.input.columns() : List.of());
        outputs.addAll(node.kind().outputsRight() ? build.input.columns() : List.of());
        outputs.addAll(mark == null ? List.of() : List.of(mark.column()));
        Set<Column> kept = with(needed, Lists.concat(method.residual(), method.test()));
        kept.addAll(search.columns());
        return new PhysicalJoin(
                method.algorithm(),
                node.kind(),
                probe.plan(kept),
                build.plan(kept),
                search,
                Expressions.and(method.residual()),
                mark == null ? null : new Mark(mark.column(), Expressions.and(method.test())),
                Lists.filter(outputs, needed::contains),
                List.of(),
                decisions.of(node, probe.input),
                Placement.withHints(decisions.algorithms().distributions(node)),
                node.joined().rows());
    }

    private static JoinSearch search(JoinMethod method, Side probe, Side build, @Nullable IndexProbe lookup) {
        Function<EquiCondition, JoinKey> plain = key -> new JoinKey(
                probe.key(key.left()),
                build.key(key.right()),
                key.matchesNull() ? NullRule.MATCHES_NULL : NullRule.NO_MATCH);
        Function<EquiCondition, JoinKey> nullAware =
                key -> new JoinKey(probe.key(key.left()), build.key(key.right()), NullRule.UNKNOWN);
        return new JoinSearch(
                Lists.concat(Lists.map(method.keys(), plain), Lists.map(method.nullAwareKeys(), nullAware)),
                Lists.map(
                        method.inequalities(),
                        bound -> new JoinInequality(
                                probe.key(bound.left()), bound.operator(), build.key(bound.right()))),
                method.alternatives(),
                lookup,
                List.of());
    }

    private static Set<Column> with(Set<Column> columns, List<Expression> expressions) {
        Set<Column> all = new HashSet<>(columns);
        all.addAll(columnsOf(expressions));
        return all;
    }

    /** An input of a join, and the keys that must be computed over it. */
    private final class Side {
        final PhysicalPlan input;
        private final Map<Expression, Column> keys = new LinkedHashMap<>();

        Side(PhysicalPlan input) {
            this.input = input;
        }

        Column key(Expression value) {
            return keys.computeIfAbsent(
                    value,
                    unused -> value instanceof Column column
                            ? column
                            : context.columns().create(ExpressionPrinter.print(value), value.type()));
        }

        /** The input, projected to its keys and the columns in {@code kept}. */
        PhysicalPlan plan(Set<Column> kept) {
            List<Assignment> assignments = Lists.union(
                    Lists.map(
                            Lists.filter(input.columns(), column -> kept.contains(column) || keys.containsKey(column)),
                            Assignment::keep),
                    Nodes.assign(List.copyOf(keys.values()), List.copyOf(keys.keySet())));
            return Lists.map(assignments, Assignment::column).equals(input.columns())
                    ? input
                    : new PhysicalProject(input, assignments, input.rows());
        }
    }
}
