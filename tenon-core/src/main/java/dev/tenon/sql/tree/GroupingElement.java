package dev.tenon.sql.tree;

import java.util.List;

/** One item of GROUP BY. Each expands to some grouping sets, and the clause to their cross product. */
public sealed interface GroupingElement {
    <R> R accept(Visitor<R> visitor);

    /** One grouping set: a key, a list of keys in parentheses, or {@code ()}. */
    record Keys(List<SqlExpression> expressions) implements GroupingElement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitKeys(this);
        }
    }

    /** ROLLUP: every prefix of the list, including the empty one. */
    record Rollup(List<Keys> parts) implements GroupingElement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitRollup(this);
        }
    }

    /** CUBE: every subset of the list. */
    record Cube(List<Keys> parts) implements GroupingElement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitCube(this);
        }
    }

    /** GROUPING SETS: the concatenation of the sets of its elements. */
    record Sets(List<GroupingElement> elements) implements GroupingElement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitSets(this);
        }
    }

    /** Handles every kind of grouping element. It has no defaults, so a new one fails to compile until each visitor handles it. */
    interface Visitor<R> {
        R visitKeys(Keys keys);

        R visitRollup(Rollup rollup);

        R visitCube(Cube cube);

        R visitSets(Sets sets);
    }
}
