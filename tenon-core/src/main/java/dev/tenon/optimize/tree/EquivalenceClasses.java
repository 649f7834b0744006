package dev.tenon.optimize.tree;

import dev.tenon.expression.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Equivalence classes of columns under equality. Classes and their members have a deterministic order. */
public final class EquivalenceClasses {
    /** The members of a class share one list. */
    private final Map<Column, List<Column>> classes = new LinkedHashMap<>();

    public void add(Column one, Column other) {
        List<Column> first = membersWith(one);
        List<Column> second = membersWith(other);
        if (first.get(0).equals(second.get(0))) {
            return;
        }
        // Only the members of the smaller class move, so that a long chain of equalities stays cheap.
        if (first.size() >= second.size()) {
            first.addAll(second);
            second.forEach(member -> classes.put(member, first));
        } else {
            second.addAll(0, first);
            first.forEach(member -> classes.put(member, second));
        }
    }

    /** The columns that equal this one, itself included. */
    public List<Column> classOf(Column column) {
        return List.copyOf(classes.getOrDefault(column, List.of(column)));
    }

    public List<List<Column>> all() {
        return classes.values().stream().distinct().map(List::copyOf).toList();
    }

    private List<Column> membersWith(Column column) {
        return classes.computeIfAbsent(column, alone -> new ArrayList<>(List.of(alone)));
    }
}
