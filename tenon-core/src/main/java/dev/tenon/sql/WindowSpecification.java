package dev.tenon.sql;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows OVER. It adds to the named window {@code base}, if there is one. */
public record WindowSpecification(
        @Nullable Name base,
        List<Term> partition,
        List<SortItem> order,
        @Nullable Frame frame) {
    public record Frame(Unit unit, Bound start, Bound end, Position position) {}

    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    public enum Bound {
        UNBOUNDED_PRECEDING,
        /** {@code n PRECEDING} or {@code n FOLLOWING}. */
        OFFSET,
        CURRENT_ROW,
        UNBOUNDED_FOLLOWING
    }
}
