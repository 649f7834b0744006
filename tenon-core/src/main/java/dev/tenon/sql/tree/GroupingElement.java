package dev.tenon.sql.tree;

import java.util.List;

/** One item of GROUP BY. Each stands for some sets of keys, and the whole clause for all their combinations. */
public sealed interface GroupingElement {
    <R> R accept(Visitor<R> visitor);

    /** A key, some keys in parentheses, or {@code ()}: one set. */
    record Keys(List<SqlExpression> expressions) implements GroupingElement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitKeys(this);
        }
    }

    /** Every beginning of the list, the empty one included. */
    record Rollup(List<Keys> parts) implements GroupingElement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitRollup(this);
        }
    }

    /** Every choice from the list. */
    record Cube(List<Keys> parts) implements GroupingElement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitCube(this);
        }
    }

    /** GROUPING SETS: the sets of all the elements. */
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
