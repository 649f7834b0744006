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
import dev.tenon.optimize.join.cost.AlgorithmRules;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.graph.ConflictDetection;
import dev.tenon.optimize.join.graph.DirectedJoin;
import dev.tenon.optimize.join.graph.JoinCondition;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinHints;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Mark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Says whether two trees of a graph may be joined and, if so, on what, into how many rows and which way round. */
public final class JoinCandidates {
    private final JoinGraph graph;
    private final CostModel costs;
    private final AlgorithmRules rules;
    private final Cancellation cancellation;
    private final List<List<Column>> classes;
    private final ConflictDetection conflicts;
    private final JoinHints hints;
    /** One estimate for each set of relations, so that its rival trees differ only in their cost. */
    private final Map<Long, Estimate> estimates = new HashMap<>();

    /** No saving makes up for one more join that defies a hint. */
    record Candidate(JoinTree tree, int defiances, double cost) {
        Candidate or(Candidate rival) {
            return rival.defiances < defiances || (rival.defiances == defiances && rival.cost < cost) ? rival : this;
        }
    }

    public JoinCandidates(
            JoinGraph graph, CostModel costs, AlgorithmRules rules, JoinHints hints, Cancellation cancellation) {
        this.hints = hints;
        this.conflicts = new ConflictDetection(graph.directedJoins());
        this.rules = rules;
        this.cancellation = cancellation;
        this.graph = graph;
        this.costs = costs;
        this.classes = graph.equalColumns().all();
    }

    /** The ways to join two disjoint trees that the settings and hints leave: none, if it is not legal to. */
    List<JoinTree.Node> ways(JoinTree one, JoinTree other) {
        List<JoinTree.Node> all = legalWays(one, other);
        List<JoinTree.Node> liked = hints.isEmpty() ? all : Lists.filter(all, node -> !hints.dislikes(node));
        return liked.isEmpty() || liked.size() == all.size() ? all : Lists.map(liked, JoinTree.Node::hinted);
    }

    Optional<JoinTree> asHinted(JoinTree probe, JoinTree build) {
        List<JoinTree.Node> ways =
                Lists.filter(legalWays(probe, build), node -> node.build().relations() == build.relations());
        return cheapest(Lists.map(ways, JoinTree.Node::hinted)).map(Candidate::tree);
    }

    Optional<Candidate> cheapest(List<JoinTree.Node> ways) {
        Candidate best = null;
        for (JoinTree.Node way : ways) {
            Candidate rival = new Candidate(way, hints.isEmpty() ? 0 : hints.defiances(way), costs.of(way));
            best = best == null ? rival : best.or(rival);
        }
        return Optional.ofNullable(best);
    }

    private List<JoinTree.Node> legalWays(JoinTree one, JoinTree other) {
        cancellation.check();
        List<JoinTree.Node> ways = new ArrayList<>();
        conflicts.check(one.relations(), other.relations()).ifPresent(verdict -> {
            for (JoinTree.Node node :
                    nodes(verdict.swapped() ? other : one, verdict.swapped() ? one : other, verdict.directed())) {
                ways.add(node);
                node.mirrored().ifPresent(ways::add);
            }
        });
        return rules.withIndexes(ways);
    }

    /** The join as written, by each permitted method. */
    private List<JoinTree.Node> nodes(JoinTree left, JoinTree right, @Nullable DirectedJoin directed) {
        long relations = left.relations() | right.relations();
        List<Expression> due = new ArrayList<>();
        for (JoinGraph.Restriction restriction : graph.restrictions()) {
            if ((restriction.requires() & ~relations) == 0
                    && !hasTested(left, restriction)
                    && !hasTested(right, restriction)) {
                due.add(restriction.condition());
            }
        }
        JoinKind kind = directed == null ? JoinKind.INNER : directed.kind();
        List<Expression> conditions =
                directed == null ? Lists.concat(equalities(left, right), due) : directed.conditions();
        List<Expression> filters = directed == null ? List.of() : due;
        Mark mark = directed == null ? null : directed.mark();
        List<Expression> test = mark == null ? List.of() : Expressions.conjuncts(mark.test());
        JoinCondition condition = JoinCondition.of(conditions, test, column -> has(left, column));
        Supplier<Estimate> pairs =
                () -> JoinEstimates.of(kind, left.estimate(), right.estimate(), condition.keys(), condition.residual());
        Estimate estimate = estimates.computeIfAbsent(relations, unused -> Estimates.filter(pairs.get(), filters));
        Estimate joined = filters.isEmpty() ? estimate : pairs.get();
        double width = left.width() + right.width();
        JoinTree.Sides sides = directed != null && directed.fixed() ? JoinTree.Sides.WRITTEN : JoinTree.Sides.CHEAPEST;
        return Lists.map(
                rules.permitted(condition, left.relations(), right.relations()),
                method -> new JoinTree.Node(
                        kind, left, right, condition, method, mark, sides, filters, joined, estimate, relations,
                        width));
    }

    /** One equality for each class that both sides have, and more only where one relation has several of its columns. */
    private List<Expression> equalities(JoinTree left, JoinTree right) {
        List<Expression> equalities = new ArrayList<>();
        for (List<Column> members : classes) {
            List<Column> ofLeft = unequated(members, left);
            List<Column> ofRight = ofLeft.isEmpty() ? List.of() : unequated(members, right);
            if (!ofRight.isEmpty()) {
                ofRight.forEach(column -> equalities.add(new Comparison(Operator.EQUAL, ofLeft.get(0), column)));
                ofLeft.stream()
                        .skip(1)
                        .forEach(column -> equalities.add(new Comparison(Operator.EQUAL, column, ofRight.get(0))));
            }
        }
        return equalities;
    }

    /** Once a class has joined two relations of a tree, any one of its columns there stands for all. */
    private List<Column> unequated(List<Column> members, JoinTree tree) {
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
        return tree instanceof JoinTree.Node && (restriction.requires() & ~tree.relations()) == 0;
    }
}
