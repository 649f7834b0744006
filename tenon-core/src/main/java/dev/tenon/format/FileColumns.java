package dev.tenon.format;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.FileSet.ColumnMapping;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.function.Environment;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a {@link FileSet}, and where each file has them. They are matched by name: one that a file lacks is NULL
 * there, and one whose type differs between files takes a type that holds them all.
 */
final class FileColumns {
    private final List<? extends TableSource> files;

    /** In order of appearance, by their keys, as are the others. */
    private final Map<String, Field> fields = new LinkedHashMap<>();

    /** For each file, the positions of its own fields. */
    private final List<Map<String, Integer>> positions = new ArrayList<>();

    /** For each file, the values that its path gives, in place of any that it holds. */
    private final List<Map<String, @Nullable Object>> constants = new ArrayList<>();

    /** Where a column is all NULL its type says little, and is not heeded. */
    FileColumns(List<? extends TableSource> files) {
        this.files = files;
        Map<String, TableSource> typedBy = new HashMap<>();
        for (TableSource file : files) {
            List<Field> own = file.fields();
            Map<String, Integer> ownPositions = new HashMap<>();
            for (int index = 0; index < own.size(); index++) {
                String key = UniqueColumnNames.key(own.get(index).name());
                Type type = own.get(index).type();
                Field known = fields.getOrDefault(key, new Field(own.get(index).name(), type));
                if (hasValues(file, index)) {
                    TableSource earlier = typedBy.putIfAbsent(key, file);
                    known = new Field(
                            known.name(), earlier == null ? type : commonType(known, earlier.name(), type, file));
                }
                fields.put(key, known);
                ownPositions.put(key, index);
            }
            positions.add(ownPositions);
            constants.add(new HashMap<>());
        }
    }

    /** Adds a column at the end, unless the files have one of its name. Then they must agree with their folders. */
    void addPartition(PartitionColumn column, Environment environment) {
        String key = UniqueColumnNames.key(column.name());
        Field stored = fields.get(key);
        List<Integer> inFolders = IntStream.range(0, files.size())
                .filter(column::hasFolder)
                .boxed()
                .toList();
        if (stored == null || column.declared() != null) {
            Field field = new Field(stored == null ? column.name() : stored.name(), column.type());
            for (int file = 0; file < files.size(); file++) {
                Integer position = positions.get(file).get(key);
                if (position != null && !column.hasFolder(file) && hasValues(files.get(file), position)) {
                    Type type = files.get(file).fields().get(position).type();
                    field = new Field(
                            field.name(), commonType(field, FileTables.PARTITION_TYPES, type, files.get(file)));
                }
            }
            fields.put(key, field);
            fill(column, inFolders, environment);
            return;
        }
        List<Integer> lacking = inFolders.stream()
                .filter(file -> !positions.get(file).containsKey(key))
                .toList();
        if (column.isOuter() && lacking.isEmpty()) {
            return;
        }
        for (int file : inFolders) {
            Integer position = positions.get(file).get(key);
            if (position != null && !column.agrees(file, files.get(file), position, environment)) {
                if (column.isOuter()) {
                    return;
                }
                throw new TenonException(
                        ErrorCode.AMBIGUOUS_NAME,
                        "\"%1$s\" has other values in column \"%2$s\" than its folder; read it with hive_partitioning = false for the file's, or %3$s = {'%2$s': 'VARCHAR'} for the folder's"
                                .formatted(files.get(file).name(), column.name(), FileTables.PARTITION_TYPES));
            }
        }
        fill(column, lacking, environment);
    }

    /** Adds a column with the path of each row's file. */
    void addPaths(String name) {
        FormatOptions.requireNew(FileTables.FILE_NAME, name, fields.keySet());
        fields.put(UniqueColumnNames.key(name), new Field(name, Type.VARCHAR, false));
        for (int file = 0; file < files.size(); file++) {
            constants.get(file).put(UniqueColumnNames.key(name), files.get(file).name());
        }
    }

    /** Whether there is one file, and its columns are all there is. */
    boolean isOneFile() {
        return files.size() == 1 && constants.get(0).isEmpty();
    }

    List<Field> fields() {
        return List.copyOf(fields.values());
    }

    /** One for each of {@link #fields}. */
    List<ColumnMapping> origins(int file) {
        List<Field> own = files.get(file).fields();
        List<ColumnMapping> origins = new ArrayList<>();
        fields.forEach((key, field) -> {
            Integer position = positions.get(file).get(key);
            origins.add(
                    position == null || constants.get(file).containsKey(key) || !hasValues(files.get(file), position)
                            ? ColumnMapping.constant(
                                    field.type(), constants.get(file).get(key))
                            : new ColumnMapping(position, own.get(position).type(), field.type(), null));
        });
        return origins;
    }

    private void fill(PartitionColumn column, List<Integer> filled, Environment environment) {
        String key = UniqueColumnNames.key(column.name());
        Type type = requireNonNull(fields.get(key)).type();
        filled.forEach(file -> constants.get(file).put(key, column.value(file, type, environment)));
    }

    private static boolean hasValues(TableSource file, int field) {
        return file.splits().stream().anyMatch(split -> split.range(field).mayHaveValues());
    }

    private static Type commonType(Field known, String knownFrom, Type type, TableSource file) {
        return ExactCasts.commonType(known.type(), type)
                .orElseThrow(() -> new TenonException(
                        ErrorCode.TYPE_MISMATCH,
                        "Column \"%s\" is %s in \"%s\" but %s in \"%s\"; read the files apart and CAST one of them"
                                .formatted(known.name(), known.type(), knownFrom, type, file.name())));
    }
}
