package dev.tenon.format.parquet;

import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file, which may be a field of nested structures.
 *
 * @param leaf the position of its chunk in each row group
 * @param level the definition level of a value that is not NULL: how many of the field and the structures around it are optional
 * @param width the bytes of each value, or 0 for booleans and byte arrays
 * @param calendar that of its dates or timestamps, or null for the Gregorian
 * @param unsupportedKind what keeps it from being read, as in "a list", or null if nothing does
 */
record ParquetColumn(
        Field field,
        int leaf,
        int level,
        PhysicalType physical,
        int width,
        ValueConverter conversion,
        @Nullable JulianCalendar calendar,
        @Nullable String unsupportedKind)
        implements Serializable {
    /** A placeholder for an unsupported column, so that the other columns can be read and an error can name this one. */
    static ParquetColumn unreadable(String name, String obstacle) {
        return new ParquetColumn(
                new Field(name, Type.VARCHAR), -1, 1, PhysicalType.BYTE_ARRAY, 0, ValueConverter.NONE, null, obstacle);
    }

    Vector convert(Vector stored, Scratch scratch) {
        Vector converted = conversion.apply(stored, field.type(), scratch);
        return calendar == null ? converted : calendar.toGregorian(converted, field.type(), scratch);
    }

    /**
     * This column in a file that Tenon wrote from values of the given type. Checksums cover its strings, so they are
     * not validated as UTF-8.
     */
    ParquetColumn trustedAs(Type type) {
        return new ParquetColumn(
                new Field(field.name(), type),
                leaf,
                level,
                physical,
                width,
                conversion == ValueConverter.TEXT ? ValueConverter.NONE : conversion,
                calendar,
                unsupportedKind);
    }

    ParquetColumn atLeaf(int other) {
        return new ParquetColumn(field, other, level, physical, width, conversion, calendar, unsupportedKind);
    }
}
