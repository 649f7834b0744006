package dev.tenon.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Compares results given as lines of text. */
public final class Rows {
    /** Enough to see a pattern in a failure, without burying the query. */
    private static final int SHOWN_ROWS = 12;

    private Rows() {}

    /** Says which rows are missing, which are surplus, or that only the order differs; empty when the two agree. */
    public static Optional<String> difference(List<String> expected, List<String> actual, boolean ordered) {
        List<String> missing = without(expected, actual);
        List<String> surplus = without(actual, expected);
        if (!missing.isEmpty() || !surplus.isEmpty()) {
            return Optional.of("expected " + expected.size() + " rows, got " + actual.size() + show("missing", missing)
                    + show("surplus", surplus));
        }
        if (ordered && !expected.equals(actual)) {
            return Optional.of("right rows in the wrong order" + show("expected", expected) + show("got", actual));
        }
        return Optional.empty();
    }

    /** The difference of two bags: each removed row cancels one equal row. */
    private static List<String> without(List<String> rows, List<String> removed) {
        Map<String, Integer> toCancel = new HashMap<>();
        removed.forEach(row -> toCancel.merge(row, 1, Integer::sum));
        return rows.stream()
                .filter(row -> toCancel.merge(row, -1, Integer::sum) < 0)
                .toList();
    }

    private static String show(String label, List<String> rows) {
        return rows.stream()
                .limit(SHOWN_ROWS)
                .map(row -> "\n  " + label + ": " + row)
                .collect(Collectors.joining("", "", rows.size() > SHOWN_ROWS ? "\n  ..." : ""));
    }
}
