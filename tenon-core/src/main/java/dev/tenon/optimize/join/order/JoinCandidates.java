package dev.tenon.optimize.join.order;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.JoinEstimates;
import dev.tenon.optimize.join.cost.AlgorithmSelection;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.graph.ConflictDetection;
import dev.tenon.optimize.join.graph.DirectedJoin;
import dev.tenon.optimize.join.graph.JoinCondition;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinHints;
import dev.tenon.optimize.join.graph.JoinMethod;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Mark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Generates the candidate joins of two trees: checks legality, derives the condition and the estimate, and lists each
 * permitted algorithm and build side.
 */
public final class JoinCandidates {
    private final JoinGraph graph;
    private final CostModel costs;
    private final AlgorithmSelection algorithms;
    private final Cancellation cancellation;
    private final List<List<Column>> classes;
    private final ConflictDetection conflicts;
    private final JoinHints hints;
    /** One estimate for each set of relations, so that its alternative trees differ only in cost. */
    private final Map<Long, Estimate> estimates = new HashMap<>();

    /** Candidates are ranked by the number of hints that they violate, and then by cost. */
    record Candidate(JoinTree tree, int violations, double cost) {
        Candidate or(Candidate other) {
            return other.violations < violations || (other.violations == violations && other.cost < cost)
                    ? other
                    : this;
        }
    }

    public JoinCandidates(
            JoinGraph graph,
            CostModel costs,
            AlgorithmSelection algorithms,
            JoinHints hints,
            Cancellation cancellation) {
        this.hints = hints;
        this.conflicts = new ConflictDetection(graph.directedJoins());
        this.algorithms = algorithms;
        this.cancellation = cancellation;
        this.graph = graph;
        this.costs = costs;
        this.classes = graph.equalColumns().all();
    }

    /** The joins of two disjoint trees that the settings and hints permit; empty if joining them is illegal. */
    List<JoinTree.Node> joins(JoinTree one, JoinTree other) {
        List<JoinTree.Node> all = legalJoins(one, other);
        List<JoinTree.Node> permitted =
                hints.isEmpty() ? all : Lists.filter(all, node -> !hints.wantsOtherBuildSide(node));
        return permitted.isEmpty() || permitted.size() == all.size()
                ? all
                : Lists.map(permitted, JoinTree.Node::hinted);
    }

    /** The cheapest join of two disjoint trees; empty if joining them is illegal. */
    public Optional<JoinTree> cheapestJoin(JoinTree one, JoinTree other) {
        return cheapest(joins(one, other)).map(Candidate::tree);
    }

    Optional<JoinTree> asHinted(JoinTree probe, JoinTree build) {
        List<JoinTree.Node> joins =
                Lists.filter(legalJoins(probe, build), node -> node.build().relations() == build.relations());
        return cheapest(Lists.map(joins, JoinTree.Node::hinted)).map(Candidate::tree);
    }

    Optional<Candidate> cheapest(List<JoinTree.Node> joins) {
        Candidate best = null;
        for (JoinTree.Node join : joins) {
            Candidate other = new Candidate(join, hints.isEmpty() ? 0 : hints.violations(join), costs.of(join));
            best = best == null ? other : best.or(other);
        }
        return Optional.ofNullable(best);
    }

    private List<JoinTree.Node> legalJoins(JoinTree one, JoinTree other) {
        cancellation.check();
        List<JoinTree.Node> joins = new ArrayList<>();
        conflicts.check(one.relations(), other.relations()).ifPresent(verdict -> {
            for (JoinTree.Node node :
                    nodes(verdict.swapped() ? other : one, verdict.swapped() ? one : other, verdict.directed())) {
                joins.add(node);
                node.mirrored().ifPresent(joins::add);
            }
        });
        return algorithms.withIndexes(joins);
    }

    /** The join with {@code left} as its probe side, once for each permitted method. */
    private List<JoinTree.Node> nodes(JoinTree left, JoinTree right, @Nullable DirectedJoin directed) {
        long relations = left.relations() | right.relations();
        List<Expression> ready = new ArrayList<>();
        for (JoinGraph.Restriction restriction : graph.restrictions()) {
            if ((restriction.requires() & ~relations) == 0
                    && !hasTested(left, restriction)
                    && !hasTested(right, restriction)) {
                ready.add(restriction.condition());
            }
        }
        JoinKind kind = directed == null ? JoinKind.INNER : directed.kind();
        List<Expression> conditions =
                directed == null ? Lists.concat(equalities(left, right), ready) : directed.conditions();
        List<Expression> filters = directed == null ? List.of() : ready;
        Mark mark = directed == null ? null : directed.mark();
        List<Expression> test = mark == null ? List.of() : Expressions.conjuncts(mark.test());
        JoinCondition condition =
                JoinCondition.of(conditions, test, column -> has(left, column)).in(kind);
        Supplier<Estimate> pairs =
                () -> JoinEstimates.of(kind, left.estimate(), right.estimate(), condition.keys(), condition.residual());
        Estimate estimate = estimates.computeIfAbsent(relations, unused -> Estimates.filter(pairs.get(), filters));
        Estimate joined = filters.isEmpty() ? estimate : pairs.get();
        double width = left.width() + right.width();
        JoinTree.Sides sides = directed != null && directed.fixed() ? JoinTree.Sides.WRITTEN : JoinTree.Sides.CHEAPEST;
        List<JoinMethod> methods = algorithms.permitted(condition, left.relations(), right.relations());
        // The first searches by the most. Another is ruinous if an estimate is too low, unless a side is one row for
        // sure.
        return Lists.map(
                CostModel.isOneRow(left) || CostModel.isOneRow(right) ? methods : methods.subList(0, 1),
                method -> new JoinTree.Node(
                        kind, left, right, condition, method, mark, sides, filters, joined, estimate, relations,
                        width));
    }

    /** One equality for each class that both sides have, and more only where one relation has several of its columns. */
    private List<Expression> equalities(JoinTree left, JoinTree right) {
        List<Expression> equalities = new ArrayList<>();
        for (List<Column> members : classes) {
            List<Column> ofLeft = needingEquality(members, left);
            List<Column> ofRight = ofLeft.isEmpty() ? List.of() : needingEquality(members, right);
            if (!ofRight.isEmpty()) {
                ofRight.forEach(column -> equalities.add(new Comparison(Operator.EQUAL, ofLeft.get(0), column)));
                ofLeft.stream()
                        .skip(1)
                        .forEach(column -> equalities.add(new Comparison(Operator.EQUAL, column, ofRight.get(0))));
            }
        }
        return equalities;
    }

    /**
     * The members of an equivalence class in a tree that still need an equality. Once the class has joined two of the
     * tree's relations, any one member represents all.
     */
    private List<Column> needingEquality(List<Column> members, JoinTree tree) {
        List<Column> present = new ArrayList<>();
        for (Column member : members) {
            if (has(tree, member)) {
                if (!present.isEmpty() && graph.relationOf(member) != graph.relationOf(present.get(0))) {
                    return present.subList(0, 1);
                }
                present.add(member);
            }
        }
        return present;
    }

    private boolean has(JoinTree tree, Column column) {
        return (graph.relationOf(column) & tree.relations()) != 0;
    }

    private static boolean hasTested(JoinTree tree, JoinGraph.Restriction restriction) {
        return Long.bitCount(tree.relations()) > 1 && (restriction.requires() & ~tree.relations()) == 0;
    }
}
