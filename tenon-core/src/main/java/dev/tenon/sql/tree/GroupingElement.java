package dev.tenon.sql.tree;

import java.util.List;

/** One item of GROUP BY. Each stands for some sets of keys, and the whole clause for all their combinations. */
public sealed interface GroupingElement {
    /** A key, some keys in parentheses, or {@code ()}: one set. */
    record Keys(List<SqlExpression> terms) implements GroupingElement {}

    /** Every beginning of the list, the empty one included. */
    record Rollup(List<Keys> parts) implements GroupingElement {}

    /** Every choice from the list. */
    record Cube(List<Keys> parts) implements GroupingElement {}

    /** GROUPING SETS: the sets of all the elements. */
    record Sets(List<GroupingElement> elements) implements GroupingElement {}
}
