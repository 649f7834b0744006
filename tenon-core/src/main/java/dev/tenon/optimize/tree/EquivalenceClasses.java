package dev.tenon.optimize.tree;

import dev.tenon.expression.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sets of columns that equalities tie together. Classes and their members keep a fixed order. */
public final class EquivalenceClasses {
    private final Map<Column, List<Column>> classes = new LinkedHashMap<>();

    public void add(Column one, Column other) {
        List<Column> merged = Lists.union(classOf(one), classOf(other));
        merged.forEach(member -> classes.put(member, merged));
    }

    /** The columns that equal this one, itself included. */
    public List<Column> classOf(Column column) {
        return classes.getOrDefault(column, List.of(column));
    }

    public List<List<Column>> all() {
        return classes.values().stream().distinct().toList();
    }
}
