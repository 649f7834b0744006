package dev.tenon.format.parquet;

import dev.tenon.function.cast.Casts;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file, which is a leaf or, if it is nested, a tree of them.
 *
 * @param leaf the position of its chunk in each row group; -1 if it is nested
 * @param level the definition level of a value that is not NULL: how many of the field and the groups around it are optional or repeated
 * @param repetition the number of lists around it
 * @param members the fields of a struct, or the one element of a list or map
 * @param width the bytes of each value, or 0 for booleans and byte arrays
 * @param calendar that of its dates or timestamps, or null for the Gregorian
 * @param unsupportedKind what keeps it from being read, as in "a variant", or null if nothing does
 */
record ParquetColumn(
        Field field,
        int leaf,
        int level,
        int repetition,
        List<ParquetColumn> members,
        PhysicalType physical,
        int width,
        ValueConverter conversion,
        @Nullable JulianCalendar calendar,
        @Nullable String unsupportedKind)
        implements Serializable {
    private static final String WITHIN = "made of ";

    /** A placeholder for an unsupported column, so that the other columns can be read and an error can name this one. */
    static ParquetColumn unreadable(String name, String obstacle) {
        return new ParquetColumn(
                new Field(name, Type.VARCHAR),
                -1,
                1,
                0,
                List.of(),
                PhysicalType.BYTE_ARRAY,
                0,
                ValueConverter.NONE,
                null,
                obstacle);
    }

    /** It is unreadable if a member is. */
    static ParquetColumn nested(String name, Type type, int level, int repetition, List<ParquetColumn> members) {
        String obstacle = members.stream()
                .map(ParquetColumn::unsupportedKind)
                .filter(Objects::nonNull)
                .findFirst()
                .map(kind -> kind.startsWith(WITHIN) ? kind : WITHIN + kind)
                .orElse(null);
        return new ParquetColumn(
                new Field(name, type, level > 0),
                -1,
                level,
                repetition,
                members,
                PhysicalType.BYTE_ARRAY,
                0,
                ValueConverter.NONE,
                null,
                obstacle);
    }

    /** This column and all within it, each before its members. */
    Stream<ParquetColumn> tree() {
        return Stream.concat(Stream.of(this), members.stream().flatMap(ParquetColumn::tree));
    }

    ParquetColumn with(Field other) {
        return new ParquetColumn(
                other, leaf, level, repetition, members, physical, width, conversion, calendar, unsupportedKind);
    }

    Vector convert(Vector stored, Scratch scratch) {
        Vector converted = conversion.apply(stored, field.type(), scratch);
        if (conversion == ValueConverter.TEXT && field.type().equals(Type.JSON)) {
            return Casts.apply(converted, Type.VARCHAR, Type.JSON, false, Casts.UTC_ENVIRONMENT, scratch);
        }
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
                repetition,
                IntStream.range(0, members.size())
                        .mapToObj(index -> members.get(index).trustedAs(type.field(index)))
                        .toList(),
                physical,
                width,
                conversion == ValueConverter.TEXT ? ValueConverter.NONE : conversion,
                calendar,
                unsupportedKind);
    }

    ParquetColumn atLeaf(int other) {
        return new ParquetColumn(
                field, other, level, repetition, members, physical, width, conversion, calendar, unsupportedKind);
    }
}
