package dev.tenon.function;

/** The words of a window frame, which the syntax tree and the plans share. */
public final class Frames {
    private Frames() {}

    /** What an offset counts: rows, a difference of the sort key, or runs of rows that tie. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** Where a frame starts or ends. They compare in the order of the rows. */
    public enum Edge {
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
        /** The row and those that tie with it. */
        GROUP,
        /** Those that tie with the row, but not the row. */
        TIES
    }

    /** A frame as SQL spells it, given its bounds as {@link #bound} spells them. */
    public static String text(Unit unit, String start, String end, Exclusion exclusion) {
        return unit + " BETWEEN " + start + " AND " + end
                + (exclusion == Exclusion.NO_OTHERS ? "" : " EXCLUDE " + words(exclusion));
    }

    public static String bound(Edge edge, String offset) {
        return edge.hasOffset() ? offset + " " + edge : words(edge);
    }

    private static String words(Enum<?> constant) {
        return constant.name().replace('_', ' ');
    }
}
