package dev.tenon.storage;

import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.type.Field;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The two hidden columns that {@link Table#addressedSource} adds: the row's address and its tablet. */
final class Addresses {
    static final ValueRange RANGE = new ValueRange(null, null, false, true);

    private Addresses() {}

    static List<Field> fields(TableDefinition table, boolean addressed) {
        return addressed
                ? Stream.concat(table.fields().stream(), Stream.of(Table.ADDRESS, Table.TABLET))
                        .toList()
                : table.fields();
    }

    /** Reads the address (0) or the tablet code (1) of some rows of a part. {@code rows} are relative to {@code first}. */
    static Vector read(int addedField, Part part, long first, int[] rows, int count, Scratch scratch) {
        long[] values = scratch.longs(count);
        if (addedField > 0) {
            Arrays.fill(values, 0, count, part.tablet().code());
        } else {
            long base = Part.address(part.number(), first);
            for (int i = 0; i < count; i++) {
                values[i] = base + rows[i];
            }
        }
        return new LongVector(count, values, null);
    }
}
