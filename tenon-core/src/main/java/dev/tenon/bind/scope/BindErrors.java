package dev.tenon.bind.scope;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.sql.tree.Name;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Creates the binder's errors, and adds a position to errors from lower layers. */
public final class BindErrors {
    private BindErrors() {}

    public static TenonException invalid(String message, Position position) {
        return new TenonException(ErrorCode.INVALID_STATEMENT, message, position);
    }

    public static TenonException unsupported(String feature, Position position) {
        return TenonException.unsupported(feature).at(position);
    }

    public static <T> T at(Position position, Supplier<T> work) {
        try {
            return work.get();
        } catch (TenonException error) {
            throw error.at(position);
        }
    }

    public static void requireDistinct(List<Name> names, String kind) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Name name : names) {
            if (!seen.add(name.text())) {
                throw new TenonException(
                        ErrorCode.AMBIGUOUS_NAME, kind + " \"" + name.text() + "\" is named twice", name.position());
            }
        }
    }

    /** Formats a count with its noun: "1 column", "2 columns". */
    public static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
