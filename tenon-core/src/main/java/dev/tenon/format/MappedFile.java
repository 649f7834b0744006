package dev.tenon.format;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One file of a {@link FileSet}, with the mapping from the table's fields to the file's own.
 *
 * @param schema shared by all files that have the same fields
 * @param allNull the file's fields that hold only NULLs
 * @param constants by table field, the values that the file's path gives, in place of any that the file holds
 * @param tableFields shared by all files
 */
record MappedFile(
        TableSource source,
        Schema schema,
        BitSet allNull,
        Map<Integer, @Nullable Object> constants,
        List<Field> tableFields)
        implements Serializable {
    static final int ABSENT = -1;

    /** The fields of a file, and for each its position in the table. */
    record Schema(List<Field> fields, int[] tablePositions) implements Serializable {}

    /**
     * Where one field of the table comes from in this file.
     *
     * @param field its position in the file, or {@link #ABSENT} if every row has {@code constant}
     */
    record ColumnMapping(
            int field, Type stored, Type wanted, @Nullable Object constant) {
        boolean isConstant() {
            return field == ABSENT;
        }
    }

    /** The position in the file of a table field, or {@link #ABSENT}. */
    int positionOf(int tableField) {
        int[] positions = schema.tablePositions();
        if (tableField < positions.length && positions[tableField] == tableField) {
            return tableField;
        }
        int position = positions.length - 1;
        while (position > ABSENT && positions[position] != tableField) {
            position--;
        }
        return position;
    }

    ColumnMapping column(int tableField) {
        Type wanted = tableFields.get(tableField).type();
        int position = positionOf(tableField);
        return position == ABSENT || constants.containsKey(tableField) || allNull.get(position)
                ? new ColumnMapping(ABSENT, wanted, wanted, constants.get(tableField))
                : new ColumnMapping(position, schema.fields().get(position).type(), wanted, null);
    }
}
