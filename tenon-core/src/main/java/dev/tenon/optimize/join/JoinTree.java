package dev.tenon.optimize.join;

import dev.tenon.expression.Expression;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Mark;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One way to join some relations of a {@link JoinGraph}. */
sealed interface JoinTree {
    long relations();

    Estimate estimate();

    /** The words that each row holds for the operators above the joins. */
    double width();

    record Leaf(long relations, Subplan subplan, double width) implements JoinTree {
        @Override
        public Estimate estimate() {
            return subplan.estimate();
        }
    }

    /**
     * A join of two trees.
     *
     * @param condition with the probe side on the left
     * @param filters what is tested after a join that is not inner
     * @param joined the estimate before those filters
     */
    record Node(
            JoinKind kind,
            JoinTree probe,
            JoinTree build,
            JoinCondition condition,
            JoinMethod method,
            JoinGraph.@Nullable Attachment attachment,
            List<Expression> filters,
            Estimate joined,
            Estimate estimate,
            long relations,
            double width)
            implements JoinTree {
        @Nullable
        Mark mark() {
            return attachment == null ? null : attachment.mark();
        }

        boolean isFixed() {
            return attachment != null && attachment.fixed();
        }

        Node using(JoinMethod other) {
            return new Node(
                    kind, probe, build, condition, other, attachment, filters, joined, estimate, relations, width);
        }

        /** The same join by the same algorithm, building on the other side, where that is possible and allowed. */
        Optional<Node> mirrored() {
            return kind.mirrored().filter(other -> !isFixed()).map(other -> {
                JoinCondition swapped = condition.mirrored();
                JoinMethod same = JoinMethod.of(method.algorithm(), swapped).orElseThrow();
                return new Node(
                        other,
                        /* probe= */ build,
                        /* build= */ probe,
                        swapped,
                        same,
                        attachment,
                        filters,
                        joined,
                        estimate,
                        relations,
                        width);
            });
        }
    }
}
