package dev.tenon.type;

import java.io.Serializable;

/**
 * A named column of a table or a result, or a field of a struct.
 *
 * @param isSubfield whether it repeats a field of a struct column under a name such as {@code user.id}, so that a scan can read and
 *     filter that field like a column. No star selects it.
 */
public record Field(String name, Type type, boolean nullable, boolean isSubfield) implements Serializable {
    public Field(String name, Type type, boolean nullable) {
        this(name, type, nullable, false);
    }

    public Field(String name, Type type) {
        this(name, type, true);
    }

    /** A nullable field like this one, of another type. */
    public Field withType(Type other) {
        return new Field(name, other, true, isSubfield);
    }

    /** Whether two names differ at most in case and underscores, as a record's {@code unitPrice} and a column {@code unit_price} do. */
    public static boolean areAlike(String one, String other) {
        return one.replace("_", "").equalsIgnoreCase(other.replace("_", ""));
    }
}
