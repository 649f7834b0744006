package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import java.util.List;

/** Chooses the inequalities that a sorted index searches by. Each has the probe side's operand on the left. */
public final class Bands {
    /** Further inequalities are tested on each pair. */
    private static final int MAX_INEQUALITIES = 2;

    /** A box has up to four bands. Its index counts pairs by every combination of its bounds. */
    private static final int MAX_BOX_BOUNDS = 8;

    private Bands() {}

    /** The bounds of a box, which is at least two bands or overlaps; empty if there are fewer. */
    public static List<Comparison> box(List<Comparison> bounds) {
        List<Comparison> sides =
                bounds.stream().distinct().limit(MAX_BOX_BOUNDS).toList();
        int upper =
                Lists.filter(sides, bound -> bound.operator().isUpperBound()).size();
        return upper > 1 && sides.size() - upper > 1 ? sides : List.of();
    }

    /** A band or overlap if there is one, since it leaves far fewer pairs than any two other inequalities. */
    public static List<Comparison> narrowest(List<Comparison> bounds) {
        List<Comparison> band = bandOrOverlap(bounds);
        return band.isEmpty() ? bounds.subList(0, Math.min(bounds.size(), MAX_INEQUALITIES)) : band;
    }

    /** Whether two of the inequalities are a band or an overlap. */
    public static boolean isAmong(List<Comparison> bounds) {
        return !bandOrOverlap(bounds).isEmpty();
    }

    private static List<Comparison> bandOrOverlap(List<Comparison> bounds) {
        List<Comparison> overlap = List.of();
        for (Comparison upper : Lists.filter(bounds, bound -> bound.operator().isUpperBound())) {
            for (Comparison lower :
                    Lists.filter(bounds, bound -> !bound.operator().isUpperBound())) {
                if (upper.left().equals(lower.left()) || upper.right().equals(lower.right())) {
                    return List.of(lower, upper);
                } else if (overlap.isEmpty() && mayBeOverlap(upper, lower)) {
                    overlap = bounds.indexOf(upper) < bounds.indexOf(lower)
                            ? List.of(upper, lower)
                            : List.of(lower, upper);
                }
            }
        }
        return overlap;
    }

    private static boolean mayBeOverlap(Comparison upper, Comparison lower) {
        return upper.left().type().equals(lower.left().type()) && !ordersPair(upper) && !ordersPair(lower);
    }

    /** Whether it is like the {@code a.id < b.id} by which a self join drops half of its pairs. */
    private static boolean ordersPair(Comparison bound) {
        return bound.left() instanceof Column left
                && bound.right() instanceof Column right
                && left.name().equals(right.name());
    }
}
