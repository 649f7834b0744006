package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a join's condition that its algorithm searches by. Every pair that the search finds satisfies the keys and
 * the inequalities.
 *
 * @param keys for a hash, sort-merge or ASOF join
 * @param inequalities one or two for a range join, one for an ASOF join. With {@code merges} there may be more, and keys too.
 * @param alternatives ORs, each as its arms, that all hold for every match; plain conjuncts are an OR of one arm. If there
 *     are keys, or if an arm can fail, a pair that does not satisfy them may be found too, so the residual implies them.
 * @param lookup for an index nested loop, the lookup that fetches the rows to be searched
 * @param merges the aggregates by which the build rows that match one probe row may be merged into fewer rows
 */
public record JoinSearch(
        List<JoinKey> keys,
        List<JoinInequality> inequalities,
        List<List<JoinArm>> alternatives,
        @Nullable IndexProbe lookup,
        List<AggregateCall> merges)
        implements Serializable {
    public JoinSearch(List<JoinKey> keys, List<JoinInequality> inequalities, List<List<JoinArm>> alternatives) {
        this(keys, inequalities, alternatives, null, List.of());
    }

    /** The same search in a join whose sides are swapped. It must have no lookup and no merges. */
    public JoinSearch mirrored() {
        return new JoinSearch(
                Lists.map(keys, key -> new JoinKey(/* probe= */ key.build(), /* build= */ key.probe(), key.nulls())),
                Lists.map(
                        inequalities,
                        bound -> new JoinInequality(
                                /* probe= */ bound.build(), bound.operator().mirrored(), /* build= */ bound.probe())),
                Lists.map(alternatives, arms -> Lists.map(arms, JoinArm::mirrored)));
    }

    /** Every column of either side that it compares. The states that it merges are not among them. */
    public List<Column> columns() {
        return Stream.of(
                        keys.stream().flatMap(key -> Stream.of(key.probe(), key.build())),
                        inequalities.stream().flatMap(bound -> Stream.of(bound.probe(), bound.build())),
                        alternatives.stream()
                                .flatMap(List::stream)
                                .flatMap(arm -> Expressions.columnsOf(arm.condition()).stream()))
                .flatMap(columns -> columns)
                .toList();
    }
}
