package dev.tenon.optimize.join.graph;

import dev.tenon.expression.Expression;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Mark;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A candidate plan for a subset of the relations of a {@link JoinGraph}. */
public sealed interface JoinTree {
    long relations();

    Estimate estimate();

    /** The width, in 8-byte words, of the columns that each row carries for the operators above the joins. */
    double width();

    /** Calls the function for this kind of tree. A new kind fails to compile until every caller handles it. */
    <R> R match(Function<Leaf, R> onLeaf, Function<Node, R> onNode);

    /** The leaves, each probe side before its build side. */
    default List<Leaf> leaves() {
        return match(
                List::of,
                node -> Lists.concat(node.probe().leaves(), node.build().leaves()));
    }

    /** Whether any join of the tree is an index nested loop. */
    default boolean usesIndex() {
        return match(
                leaf -> false,
                node -> node.method().lookup() != null
                        || node.probe().usesIndex()
                        || node.build().usesIndex());
    }

    /** What decided the build side. */
    enum Sides {
        CHEAPEST,
        WRITTEN,
        HINTED
    }

    /** An already planned input: one relation, or a multiway join or an eager aggregation of several. */
    record Leaf(long relations, Subplan subplan, double width) implements JoinTree {
        @Override
        public Estimate estimate() {
            return subplan.estimate();
        }

        @Override
        public <R> R match(Function<Leaf, R> onLeaf, Function<Node, R> onNode) {
            return onLeaf.apply(this);
        }
    }

    /**
     * A join of two trees.
     *
     * @param condition with the probe side on the left
     * @param filters the conditions that are applied to the output of a non-inner join
     * @param joined the estimate before those filters
     */
    record Node(
            JoinKind kind,
            JoinTree probe,
            JoinTree build,
            JoinCondition condition,
            JoinMethod method,
            @Nullable Mark mark,
            Sides sides,
            List<Expression> filters,
            Estimate joined,
            Estimate estimate,
            long relations,
            double width)
            implements JoinTree {

        @Override
        public <R> R match(Function<Leaf, R> onLeaf, Function<Node, R> onNode) {
            return onNode.apply(this);
        }

        public Node using(JoinMethod other) {
            return new Node(
                    kind, probe, build, condition, other, mark, sides, filters, joined, estimate, relations, width);
        }

        public Node hinted() {
            return new Node(
                    kind,
                    probe,
                    build,
                    condition,
                    method,
                    mark,
                    Sides.HINTED,
                    filters,
                    joined,
                    estimate,
                    relations,
                    width);
        }

        /** The same join over other inputs, with its estimates scaled by {@code share}. */
        public Node over(JoinTree newProbe, JoinTree newBuild, double share) {
            return new Node(
                    kind,
                    newProbe,
                    newBuild,
                    condition,
                    method,
                    mark,
                    sides,
                    filters,
                    joined.scaled(share),
                    estimate.scaled(share),
                    relations,
                    newProbe.width() + newBuild.width());
        }

        /** The same join by the same algorithm, building on the other side, where that is possible and allowed. */
        public Optional<Node> mirrored() {
            return kind.mirrored()
                    .filter(other -> sides != Sides.WRITTEN && method.lookup() == null)
                    .map(other -> {
                        JoinCondition swapped = condition.mirrored();
                        JoinMethod same =
                                JoinMethod.of(method.algorithm(), swapped).orElseThrow();
                        return new Node(
                                other,
                                /* probe= */ build,
                                /* build= */ probe,
                                swapped,
                                same,
                                mark,
                                sides,
                                filters,
                                joined,
                                estimate,
                                relations,
                                width);
                    });
        }
    }
}
