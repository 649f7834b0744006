package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of a select list. */
public sealed interface SelectItem {
    <R> R accept(Visitor<R> visitor);

    /** {@code *} or {@code table.*}, with its EXCLUDE, REPLACE and RENAME. The last two are written as items with aliases. */
    record Star(
            List<Name> qualifier,
            List<SqlExpression.ColumnReference> excluded,
            List<Single> replaced,
            List<Single> renamed,
            Position position)
            implements SelectItem {
        public Star(Position position) {
            this(List.of(), List.of(), List.of(), List.of(), position);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitStar(this);
        }
    }

    record Single(SqlExpression expression, @Nullable Name alias) implements SelectItem {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitSingle(this);
        }
    }

    /** Handles every kind of select item. It has no defaults, so a new one fails to compile until each visitor handles it. */
    interface Visitor<R> {
        R visitStar(Star star);

        R visitSingle(Single single);
    }
}
