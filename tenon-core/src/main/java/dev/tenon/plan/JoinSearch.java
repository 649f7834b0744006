package dev.tenon.plan;

import dev.tenon.expression.Column;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a join's condition that its algorithm searches by. Every pair that the search finds satisfies all of it.
 *
 * @param keys for a hash, sort-merge or ASOF join
 * @param inequalities one or two for a range join, one for an ASOF join
 * @param alternatives for a hash join without keys, on an OR: a pair is equal in all keys of at least one of these lists
 * @param lookup for an index nested loop, the lookup that fetches the rows to be searched
 */
public record JoinSearch(
        List<JoinKey> keys,
        List<JoinInequality> inequalities,
        List<List<JoinKey>> alternatives,
        @Nullable IndexProbe lookup)
        implements Serializable {
    public JoinSearch(List<JoinKey> keys, List<JoinInequality> inequalities, List<List<JoinKey>> alternatives) {
        this(keys, inequalities, alternatives, null);
    }

    /** Every column of either side that it reads. */
    public List<Column> columns() {
        Stream<Column> equal = Stream.concat(
                        keys.stream(), alternatives.stream().flatMap(List::stream))
                .flatMap(key -> Stream.of(key.probe(), key.build()));
        return Stream.concat(equal, inequalities.stream().flatMap(bound -> Stream.of(bound.probe(), bound.build())))
                .toList();
    }
}
