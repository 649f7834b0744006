package dev.tenon.format;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Environment;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Hive partition column, whose values come from folders named {@code key=value}.
 *
 * @param folders the folder of each file, or null where it has none
 * @param isOuter whether the folder is part of the path that the user gave, and so may be unrelated to the data
 * @param declared its type in {@code hive_types}
 */
record PartitionColumn(
        String name,
        List<@Nullable PartitionName> folders,
        boolean isOuter,
        @Nullable Type declared) {
    /** No leading zero and no plus sign: the number must print as the folder's name again. */
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");

    private static final int WINDOW_ROWS = 2048;

    boolean hasFolder(int file) {
        return folders.get(file) != null;
    }

    /** The declared type, or else one in which no two of the folders' values are equal. */
    Type type() {
        if (declared != null) {
            return declared;
        }
        List<PartitionName> names =
                folders.stream().filter(Objects::nonNull).distinct().toList();
        Type type = typeOf(names.stream()
                .filter(folder -> !folder.isNullWord())
                .map(PartitionName::value)
                .filter(Objects::nonNull)
                .toList());
        if (type.equals(Type.VARCHAR) || names.stream().noneMatch(PartitionName::isNullWord)) {
            return type;
        }
        // A writer that uses the default partition for NULL means the text by the word NULL.
        if (names.stream().anyMatch(folder -> folder.value() == null)) {
            return Type.VARCHAR;
        }
        throw new TenonException(
                ErrorCode.INVALID_ARGUMENT,
                "The folder \"%1$s=NULL\" may stand for NULL or for that text; read the files with %2$s = {'%1$s': '%3$s'} for NULL, or 'VARCHAR' for the text"
                        .formatted(name, FileTables.PARTITION_TYPES, type));
    }

    /** The value of a file's folder. */
    @Nullable
    Object value(int file, Type type, Environment environment) {
        String text = text(file);
        Object value = text == null ? null : ExactCasts.parse(text, type, environment);
        if (value == null && !mayBeNull(file)) {
            throw new TenonException(
                    ErrorCode.INVALID_CAST,
                    "The folder \"%1$s=%2$s\" does not hold a value of type %3$s; give another, as in %4$s = {'%1$s': 'VARCHAR'}"
                            .formatted(name, text, type, FileTables.PARTITION_TYPES));
        }
        return value;
    }

    /**
     * Whether a field equals the folder's value in every row of a file. Splits are read unless their statistics prove
     * it.
     */
    boolean agrees(int file, TableSource source, int field, Environment environment, Reservation memory) {
        Type type = source.fields().get(field).type();
        String text = text(file);
        boolean mayBeNull = mayBeNull(file);
        // Hive puts empty text in its default partition.
        Object expected = ExactCasts.parse(text == null ? "" : text, type, environment);
        List<? extends Split> unsure = source.splits().stream()
                .filter(split -> !isOnly(split.range(field), type, expected, mayBeNull))
                .toList();
        if (unsure.isEmpty()) {
            return true;
        }
        Scratch scratch = new Scratch();
        try (TableReader reader = source.newReader(List.of(field), memory)) {
            for (Split split : unsure) {
                reader.open(split);
                for (int size = reader.advance(WINDOW_ROWS); size > 0; size = reader.advance(WINDOW_ROWS)) {
                    scratch.reset();
                    Vector values = reader.read(0, Rows.ascending(size), size, scratch);
                    for (int row = 0; row < size; row++) {
                        if (values.isNull(row)
                                ? !mayBeNull
                                : !isEqual(type, Vectors.get(type, values, row), expected)) {
                            return false;
                        }
                    }
                }
            }
        }
        return true;
    }

    private boolean mayBeNull(int file) {
        PartitionName folder = folders.get(file);
        return folder == null || folder.value() == null || folder.isNullWord();
    }

    private @Nullable String text(int file) {
        PartitionName folder = folders.get(file);
        return folder == null ? null : folder.value();
    }

    private static boolean isOnly(ValueRange range, Type type, @Nullable Object value, boolean mayBeNull) {
        return (mayBeNull || !range.mayHaveNulls())
                && (!range.mayHaveValues() || (isEqual(type, range.min(), value) && isEqual(type, range.max(), value)));
    }

    private static boolean isEqual(Type type, @Nullable Object one, @Nullable Object other) {
        return one != null && other != null && Values.compare(type, one, other) == 0;
    }

    private static Type typeOf(List<String> texts) {
        if (texts.isEmpty()) {
            return Type.VARCHAR;
        }
        if (texts.stream().allMatch(INTEGER.asMatchPredicate())) {
            return Type.BIGINT;
        }
        return texts.stream().allMatch(PartitionColumn::isDate) ? Type.DATE : Type.VARCHAR;
    }

    private static boolean isDate(String text) {
        try {
            int year = LocalDate.parse(text).getYear();
            return year >= 1 && year <= 9999;
        } catch (DateTimeException e) {
            return false;
        }
    }
}
