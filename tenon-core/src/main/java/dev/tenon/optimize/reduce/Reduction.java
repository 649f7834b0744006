package dev.tenon.optimize.reduce;

import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinTree;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A way to keep one input of a join from multiplying rows.
 *
 * @param relations those of the input
 * @param keys what the operators above read of it, apart from the measures' factors that it can evaluate
 * @param unequal for {@link Kind#SUBTRACT}, the conjunct as it is in the join's condition
 */
record Reduction(
        Kind kind,
        long relations,
        List<Expression> keys,
        @Nullable Comparison unequal) {
    enum Kind {
        /** Groups it by the keys, with partial results. */
        GROUP,
        /** Makes its inner join a semi join. Duplicates must not count, and nothing above may read it. */
        SEMI_JOIN,
        /** Removes it with the outer join that pads it, on the same terms. */
        REMOVE,
        /** Groups it in spite of a {@code <>} in the join's condition, as {@link Subtraction} does. */
        SUBTRACT
    }

    /** The reduction among these that groups the subtree. */
    static Optional<Reduction> grouping(JoinTree tree, List<Reduction> chosen) {
        return chosen.stream()
                .filter(reduction -> reduction.kind == Kind.GROUP && reduction.relations == tree.relations())
                .findFirst();
    }

    /** The first reduction among these that changes the join itself. At most one can. */
    static Optional<Reduction> ofJoin(JoinTree.Node node, List<Reduction> chosen) {
        return chosen.stream()
                .filter(reduction -> reduction.kind != Kind.GROUP
                        && (reduction.relations == node.build().relations()
                                || reduction.relations == node.probe().relations()))
                .findFirst();
    }

    JoinTree input(JoinTree.Node node) {
        return relations == node.build().relations() ? node.build() : node.probe();
    }

    JoinTree otherInput(JoinTree.Node node) {
        return relations == node.build().relations() ? node.probe() : node.build();
    }

    /** The {@code <>}, with the reduced input's operand on the right. */
    Comparison unequalOf(JoinGraph graph) {
        Comparison written = Objects.requireNonNull(unequal);
        return (graph.relationsOf(written.right()) & relations) != 0 ? written : written.mirrored();
    }
}
