package dev.tenon.optimize.join.cost;

import dev.tenon.expression.And;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Or;
import dev.tenon.optimize.join.graph.JoinCondition;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.pattern.PatternConditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.Lists;

/** What a join on a pattern costs beyond a hash join, in the units of the {@link CostModel}. */
final class PatternCosts {
    /** The rows of a batch, which share one trie. */
    private static final double PATTERNS_PER_TRIE = 2048;

    /** Looking up one text. */
    private static final double FIND_LITERALS = 2;

    private PatternCosts() {}

    /** Texts on the build side are all looked up again for each batch of patterns, or at least those with its keys. */
    static double ofRescans(JoinTree.Node node, double probeRows, double buildRows) {
        JoinCondition condition = node.condition();
        if (node.method().algorithm().isNestedLoop()
                || condition.residual().isEmpty()
                || condition.residual().stream().noneMatch(conjunct -> probesWithPatterns(conjunct, condition))) {
            return 0;
        }
        double keys = node.build().estimate().combinations(Lists.map(condition.keys(), EquiCondition::right));
        return FIND_LITERALS * probeRows * buildRows / Math.max(PATTERNS_PER_TRIE, keys);
    }

    private static boolean probesWithPatterns(Expression part, JoinCondition condition) {
        return (part instanceof And || part instanceof Or)
                ? part.children().stream().anyMatch(operand -> probesWithPatterns(operand, condition))
                : PatternConditions.of(part, condition.isProbe())
                        .filter(pattern -> !pattern.buildsPatterns())
                        .isPresent();
    }
}
