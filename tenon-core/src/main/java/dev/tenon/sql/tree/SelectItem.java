package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of a select list. */
public sealed interface SelectItem {
    /** {@code *} or {@code table.*}, less the columns of its EXCLUDE. */
    record Star(List<Name> qualifier, List<SqlExpression.ColumnName> excluded, Position position)
            implements SelectItem {
        public Star(Position position) {
            this(List.of(), List.of(), position);
        }
    }

    record Single(SqlExpression term, @Nullable Name alias) implements SelectItem {}
}
