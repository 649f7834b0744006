package dev.tenon.optimize.join.multiway;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.join.graph.DirectedJoin;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinGraph.Restriction;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The relations of a join graph that one multiway join can take, and the conditions between them.
 *
 * @param classes the classes of keys that join them
 * @param semiJoins those whose right sides are among the relations
 */
record CyclicCore(JoinGraph graph, long relations, List<KeyClass> classes, List<DirectedJoin> semiJoins) {
    /** An inequality or a {@code <>} between two classes, which the join tests as soon as it has bound both. */
    record KeyComparison(KeyClass left, Operator operator, KeyClass right) {}

    /** The graph's restrictions, but for those that are tested after a join that may have padded one of their columns. */
    static List<Expression> innerConditions(JoinGraph graph) {
        List<Expression> conditions = new ArrayList<>();
        for (Restriction restriction : graph.restrictions()) {
            long read = KeyEquality.relationsOf(restriction.condition(), graph);
            if (graph.directedJoins().stream()
                    .noneMatch(join -> (join.right() & read) != 0 && (restriction.requires() & ~join.right()) != 0)) {
                conditions.add(restriction.condition());
            }
        }
        return conditions;
    }

    /** The relations on the right of the semi joins. */
    long semiRelations() {
        return semiJoins.stream().mapToLong(DirectedJoin::right).reduce(0, (one, other) -> one | other);
    }

    /** Whether the join can test all conditions of a semi join itself. After the join, the right side's columns are gone. */
    boolean serves(DirectedJoin semi) {
        return Lists.concat(semi.conditions(), restrictionsWithin(semi.right())).stream()
                .allMatch(this::isTestedByJoin);
    }

    /** One that is written on keys of relations outside the core holds for their classes too. */
    List<KeyComparison> comparisons() {
        List<Expression> conditions = new ArrayList<>(innerConditions(graph));
        semiJoins.forEach(join -> conditions.addAll(join.conditions()));
        return conditions.stream()
                .flatMap(condition -> comparison(condition).stream())
                .distinct()
                .toList();
    }

    /** The conditions that remain to be tested on the join's rows, in their written order. */
    List<Expression> residual() {
        return Lists.filter(restrictionsWithin(relations), condition -> !isTestedByJoin(condition));
    }

    /** The columns that the residual and the graph's other joins read. */
    Set<Column> columnsReadAbove() {
        List<Expression> read = new ArrayList<>(residual());
        for (Restriction restriction : graph.restrictions()) {
            if ((restriction.requires() & ~relations) != 0) {
                read.add(restriction.condition());
            }
        }
        for (DirectedJoin join : Lists.filter(graph.directedJoins(), join -> !semiJoins.contains(join))) {
            read.addAll(join.conditions());
            if (join.mark() != null) {
                read.add(join.mark().test());
            }
        }
        Set<Column> columns = new HashSet<>(Expressions.columnsOf(read));
        for (List<Column> equal : graph.equalColumns().all()) {
            if (equal.stream().anyMatch(column -> (graph.relationOf(column) & relations) == 0)) {
                columns.addAll(equal);
            }
        }
        return columns;
    }

    private List<Expression> restrictionsWithin(long set) {
        return Lists.map(
                Lists.filter(graph.restrictions(), restriction -> (restriction.requires() & ~set) == 0),
                Restriction::condition);
    }

    private boolean isTestedByJoin(Expression condition) {
        return KeyEquality.of(condition, graph).isPresent()
                || comparison(condition).isPresent();
    }

    private Optional<KeyComparison> comparison(Expression condition) {
        if (!(condition instanceof Comparison comparison)
                || !(comparison.operator().isInequality() || comparison.operator() == Operator.NOT_EQUAL)) {
            return Optional.empty();
        }
        return classOf(comparison.left())
                .flatMap(left -> classOf(comparison.right())
                        .filter(right -> !right.equals(left))
                        .map(right -> new KeyComparison(left, comparison.operator(), right)));
    }

    private Optional<KeyClass> classOf(Expression operand) {
        Expression key = KeyEquality.unwrapped(operand);
        return classes.stream()
                .filter(keys -> !keys.matchesNull() && keys.keys().contains(key))
                .findFirst();
    }
}
