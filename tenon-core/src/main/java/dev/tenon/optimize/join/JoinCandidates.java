package dev.tenon.optimize.join;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.JoinEstimates;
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
final class JoinCandidates {
    private final JoinGraph graph;
    private final CostModel costs;
    private final AlgorithmRules rules;
    private final Cancellation cancellation;
    private final List<List<Column>> classes;
    /** One estimate for each set of relations, so that its rival trees differ only in their cost. */
    private final Map<Long, Estimate> estimates = new HashMap<>();

    record Candidate(JoinTree tree, double cost) {}

    JoinCandidates(JoinGraph graph, CostModel costs, AlgorithmRules rules, Cancellation cancellation) {
        this.rules = rules;
        this.cancellation = cancellation;
        this.graph = graph;
        this.costs = costs;
        this.classes = graph.equalColumns().all();
    }

    /** The cheapest way to join two disjoint trees, if it is legal to. */
    Optional<Candidate> join(JoinTree one, JoinTree other) {
        cancellation.check();
        JoinTree left = attachment(one) == null ? one : other;
        JoinTree right = attachment(one) == null ? other : one;
        JoinGraph.Attachment attachment = attachment(right);
        if (attachment(left) != null || (attachment != null && (attachment.requires() & ~left.relations()) != 0)) {
            return Optional.empty();
        }
        Candidate best = null;
        for (JoinTree.Node node : nodes(left, right, attachment)) {
            best = cheaper(best, node);
            best = cheaper(best, node.mirrored().orElse(null));
        }
        return Optional.ofNullable(best);
    }

    private @Nullable Candidate cheaper(@Nullable Candidate held, JoinTree.@Nullable Node rival) {
        if (rival == null) {
            return held;
        }
        double cost = costs.of(rival);
        return held == null || cost < held.cost() ? new Candidate(rival, cost) : held;
    }

    /** The join as written, by each permitted method. */
    private List<JoinTree.Node> nodes(JoinTree left, JoinTree right, JoinGraph.@Nullable Attachment attachment) {
        long relations = left.relations() | right.relations();
        List<Expression> due = new ArrayList<>();
        for (JoinGraph.Restriction restriction : graph.restrictions()) {
            if ((restriction.requires() & ~relations) == 0
                    && !hasTested(left, restriction)
                    && !hasTested(right, restriction)) {
                due.add(restriction.condition());
            }
        }
        JoinKind kind = attachment == null ? JoinKind.INNER : attachment.kind();
        List<Expression> conditions =
                attachment == null ? Lists.concat(equalities(left, right), due) : attachment.conditions();
        List<Expression> filters = attachment == null ? List.of() : due;
        Mark mark = attachment == null ? null : attachment.mark();
        List<Expression> test = mark == null ? List.of() : Expressions.conjuncts(mark.test());
        JoinCondition condition = JoinCondition.of(conditions, test, column -> has(left, column));
        Supplier<Estimate> pairs =
                () -> JoinEstimates.of(kind, left.estimate(), right.estimate(), condition.keys(), condition.residual());
        Estimate estimate = estimates.computeIfAbsent(relations, unused -> Estimates.filter(pairs.get(), filters));
        Estimate joined = filters.isEmpty() ? estimate : pairs.get();
        double width = left.width() + right.width();
        return Lists.map(
                rules.permitted(condition),
                method -> new JoinTree.Node(
                        kind, left, right, condition, method, attachment, filters, joined, estimate, relations, width));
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

    private JoinGraph.@Nullable Attachment attachment(JoinTree tree) {
        return tree instanceof JoinTree.Leaf
                ? graph.attachments().get(Long.numberOfTrailingZeros(tree.relations()))
                : null;
    }
}
