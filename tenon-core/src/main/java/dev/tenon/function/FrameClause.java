package dev.tenon.function;

/** The keywords of a window frame clause, shared by the syntax tree and the plans. */
public final class FrameClause {
    private FrameClause() {}

    /** What an offset counts: rows, a distance in the sort key, or peer groups. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** The type of a frame bound. The constants are declared in row order. */
    public enum BoundType {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING;

        public boolean hasOffset() {
            return this == PRECEDING || this == FOLLOWING;
        }
    }

    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        /** The current row and its peers. */
        GROUP,
        /** The peers of the current row, but not the row itself. */
        TIES
    }

    /** Prints a frame clause, given its bounds as {@link #formatBound} prints them. */
    public static String format(Unit unit, String start, String end, Exclusion exclusion) {
        return unit + " BETWEEN " + start + " AND " + end
                + (exclusion == Exclusion.NO_OTHERS ? "" : " EXCLUDE " + words(exclusion));
    }

    public static String formatBound(BoundType edge, String offset) {
        return edge.hasOffset() ? offset + " " + edge : words(edge);
    }

    private static String words(Enum<?> constant) {
        return constant.name().replace('_', ' ');
    }
}
