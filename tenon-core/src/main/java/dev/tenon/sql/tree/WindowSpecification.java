package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import dev.tenon.function.FrameClause;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The window of an OVER or WINDOW clause. It extends the named window {@code base}, if there is one. */
public record WindowSpecification(
        @Nullable Name base,
        List<SqlExpression> partition,
        List<SortItem> order,
        @Nullable Frame frame) {
    public record Frame(
            FrameClause.Unit unit, Bound start, Bound end, FrameClause.Exclusion exclusion, Position position) {}

    public record Bound(
            FrameClause.BoundType edge, @Nullable SqlExpression offset) {}
}
