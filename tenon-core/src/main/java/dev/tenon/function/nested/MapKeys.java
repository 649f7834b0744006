package dev.tenon.function.nested;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import dev.tenon.type.Type;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;

/** Checks that the keys of each map are distinct and not NULL. */
public final class MapKeys {
    private MapKeys() {}

    /** With {@code orNull}, a map that fails the check becomes NULL. */
    public static ListVector checked(ListVector maps, boolean orNull, Scratch scratch) {
        Type type = maps.type().element().field(0);
        Vector keys = StructVector.field(maps.type().element(), maps.elements(), 0, scratch);
        ElementOrder order = new ElementOrder(type, keys, scratch);
        boolean[] failed = scratch.booleans(maps.size(), false);
        for (int row = 0; row < maps.size(); row++) {
            int[] sorted = order.sort(maps.starts()[row], maps.end(row));
            for (int index = 0; index < maps.length(row); index++) {
                int key = sorted[index];
                failed[row] |= keys.isNull(key) || (index > 0 && order.compare(sorted[index - 1], key) == 0);
                if (failed[row] && !orNull) {
                    throw new TenonException(
                            ErrorCode.INVALID_ARGUMENT,
                            keys.isNull(key)
                                    ? "The key of a map cannot be NULL"
                                    : "A map cannot have the key " + ValueText.describe(type, keys, key) + " twice");
                }
            }
        }
        return orNull ? maps.withNulls(Nulls.either(maps.nulls(), failed, maps.size(), scratch)) : maps;
    }
}
