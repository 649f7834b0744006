package dev.tenon.optimize.join.graph;

import dev.tenon.plan.JoinKind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether joining two sets of relations preserves the query's result. It uses eligibility sets (Rao et al.,
 * "Using EELs, a Practical Approach to Outerjoin and Antijoin Reordering"), and allows exactly these reorderings, where
 * X and Y are left, semi, anti or mark joins:
 *
 * <pre>
 * (a X b) JOIN c        =  (a JOIN c) X b       if the inner join does not read b
 * (a X b) Y c           =  (a Y c) X b          if Y does not read b
 * (a LEFT b) LEFT c     =  a LEFT (b LEFT c)    if the second reads only b and c, and fails where b is NULL
 * </pre>
 *
 * So the right side of a directed join stays intact until that join is done: no relation leaves it, and none enters it
 * except by the third identity. Without the condition on NULLs, a row of a that has no b could still match a c.
 */
public record ConflictDetection(List<DirectedJoin> joins) {
    /** A legal join. {@code directed} is null for an inner one, and {@code swapped} says that the second set is its left. */
    public record Verdict(@Nullable DirectedJoin directed, boolean swapped) {}

    /** The join of two disjoint sets, each of which has a legal tree; empty if it is illegal. */
    public Optional<Verdict> check(long one, long other) {
        Verdict verdict = new Verdict(null, false);
        boolean entersLeftJoin = false;
        for (DirectedJoin join : joins) {
            boolean inOne = (join.right() & one) != 0;
            boolean inOther = (join.right() & other) != 0;
            if (inOne == inOther || join.isDoneIn(inOne ? one : other)) {
                continue;
            }
            if (join.joins(one, other) || join.joins(other, one)) {
                if (verdict.directed() != null) {
                    return Optional.empty();
                }
                verdict = new Verdict(join, inOne);
            } else if (join.kind() == JoinKind.LEFT && (join.left() & (one | other)) == 0) {
                entersLeftJoin = true;
            } else {
                return Optional.empty();
            }
        }
        DirectedJoin found = verdict.directed();
        boolean mayEnter = found != null && found.kind() == JoinKind.LEFT && found.rejectsNullLeft();
        return !entersLeftJoin || mayEnter ? Optional.of(verdict) : Optional.empty();
    }
}
