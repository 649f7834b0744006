package dev.tenon.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a user most likely meant to type. */
public final class NearNames {
    /** One edit is allowed for about every three characters typed. */
    private static final int CHARACTERS_PER_SLIP = 3;

    private NearNames() {}

    /** The end of an error message: {@code ; did you mean "x"?}, or nothing when no name is near. */
    public static String suggestion(String typed, Collection<String> names) {
        return nearest(typed, names)
                .map(name -> "; did you mean \"" + name + "\"?")
                .orElse("");
    }

    public static Optional<String> nearest(String typed, Collection<String> names) {
        int slips = Math.max(1, typed.length() / CHARACTERS_PER_SLIP);
        return names.stream()
                .filter(name -> Math.abs(name.length() - typed.length()) <= slips)
                .filter(name -> distance(typed, name) <= Math.min(slips, typed.length() - 1))
                .min(Comparator.comparingInt(name -> distance(typed, name)));
    }

    /** Edit distance, ignoring case, in which transposing two adjacent characters is one edit. */
    private static int distance(String typed, String name) {
        String from = typed.toLowerCase(Locale.ROOT);
        String to = name.toLowerCase(Locale.ROOT);
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                cost[i][j] = i == 0 || j == 0 ? i + j : cheapestEdit(cost, from, i, to, j);
            }
        }
        return cost[from.length()][to.length()];
    }

    private static int cheapestEdit(int[][] cost, String from, int i, String to, int j) {
        int replace = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        int best = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        boolean swapped =
                i > 1 && j > 1 && from.charAt(i - 1) == to.charAt(j - 2) && from.charAt(i - 2) == to.charAt(j - 1);
        return swapped ? Math.min(best, cost[i - 2][j - 2] + 1) : best;
    }
}
