package dev.tenon.optimize.join.multiway;

import dev.tenon.expression.Expression;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * An equivalence class of join keys.
 *
 * @param relations those that have one of the keys
 * @param matchesNull whether every equality between the keys is null-safe. One that is not keeps all of them from being NULL.
 */
record KeyClass(List<Expression> keys, long relations, boolean matchesNull) {
    /** The classes that the equalities make. */
    static List<KeyClass> of(List<KeyEquality> equalities, JoinGraph graph) {
        List<KeyClass> classes = new ArrayList<>();
        for (KeyEquality equality : equalities) {
            KeyClass merged = new KeyClass(
                    List.of(equality.left(), equality.right()),
                    KeyEquality.relationsOf(equality.left(), graph) | KeyEquality.relationsOf(equality.right(), graph),
                    equality.matchesNull());
            int place = classes.size();
            for (int index = classes.size() - 1; index >= 0; index--) {
                List<Expression> keys = classes.get(index).keys();
                if (keys.contains(equality.left()) || keys.contains(equality.right())) {
                    merged = classes.remove(index).with(merged);
                    place = index;
                }
            }
            classes.add(place, merged);
        }
        return classes;
    }

    /** Whether it joins two or more of these relations. */
    boolean joins(long set) {
        return Long.bitCount(relations & set) > 1;
    }

    /** The keys of one relation. */
    List<Expression> keysOf(long relation, JoinGraph graph) {
        return Lists.filter(keys, key -> KeyEquality.relationsOf(key, graph) == relation);
    }

    private KeyClass with(KeyClass other) {
        return new KeyClass(
                Lists.union(keys, other.keys), relations | other.relations, matchesNull && other.matchesNull);
    }
}
