package dev.tenon.format.common;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Makes the column names of one file usable: none empty, and no two the same but for case. */
public final class ColumnNames {
    private final Set<String> taken = new HashSet<>();

    /** The name of the next column: {@code column3} for a missing one, {@code id_1} for a second {@code id}. */
    public String add(String written) {
        String base = written.isEmpty() ? "column" + taken.size() : written;
        String name = base;
        for (int repeat = 1; !taken.add(key(name)); repeat++) {
            name = base + "_" + repeat;
        }
        return name;
    }

    /** What names are matched by. */
    public static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
