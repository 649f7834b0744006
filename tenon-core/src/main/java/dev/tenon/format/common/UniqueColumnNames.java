package dev.tenon.format.common;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Makes the column names of one file usable: none empty, and no two the same but for case. */
public final class UniqueColumnNames {
    /** The fields of structs are also columns, named as in {@code user.id}, down to this depth. Deeper JSON stays text. */
    public static final int MAX_DEPTH = 64;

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

    /** The case-insensitive form of a name, by which columns are matched. */
    public static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** The types that the user gave, by the keys of their columns, which must be among {@code keys}. */
    public static Map<String, Type> declaredTypes(List<Field> declared, Set<String> keys) {
        Map<String, Type> types = new HashMap<>();
        for (Field field : declared) {
            if (!keys.contains(key(field.name()))) {
                throw new TenonException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "A type is given for column \"%s\", which the file does not have%s"
                                .formatted(field.name(), NearNames.suggestion(field.name(), keys)));
            }
            types.put(key(field.name()), field.type());
        }
        return types;
    }

    /** The error for reading a column of an unsupported kind, which is described as in "a list". */
    public static TenonException unreadable(String name, String path, String obstacle) {
        return new TenonException(
                ErrorCode.UNSUPPORTED,
                "Column \"%s\" of \"%s\" is %s, which is not supported; select the other columns by name, or with * EXCLUDE"
                        .formatted(name, path, obstacle));
    }
}
