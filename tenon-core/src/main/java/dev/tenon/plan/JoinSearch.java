package dev.tenon.plan;

import java.io.Serializable;
import java.util.List;

/**
 * The part of a join's condition that its algorithm searches by. A pair that it finds meets all of it.
 *
 * @param keys for a hash, sort-merge or ASOF join
 * @param inequalities one or two for a range join, one for an ASOF join
 * @param alternatives for a hash join without keys, on an OR: a pair is equal in all keys of at least one of these lists
 */
public record JoinSearch(List<JoinKey> keys, List<JoinInequality> inequalities, List<List<JoinKey>> alternatives)
        implements Serializable {
    public static JoinSearch byKeys(List<JoinKey> keys) {
        return new JoinSearch(keys, List.of(), List.of());
    }
}
