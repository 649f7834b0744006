package dev.tenon.format;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.io.FilePaths;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives Hive partition columns from the {@code key=value} folders in the paths of files. */
final class Partitions {
    private Partitions() {}

    /**
     * The columns, in the order of their folders. Those in the common prefix of the {@code named} paths are outer
     * columns, which a deeper folder with the same key overrides.
     */
    static List<PartitionColumn> of(List<String> named, List<FileSource> files, List<Field> declared) {
        List<List<String>> folders = files.stream()
                .map(file -> FilePaths.names(FilePaths.parent(file.name())))
                .toList();
        int outerCount = commonPrefix(Stream.concat(named.stream().map(FilePaths::names), folders.stream()));
        Map<String, PartitionName> outer = new LinkedHashMap<>();
        partitionNames(folders.get(0).subList(0, outerCount)).forEach(name -> outer.put(name.column(), name));
        Map<String, PartitionName> firsts = new LinkedHashMap<>(outer);
        List<Map<String, PartitionName>> inner = new ArrayList<>();
        for (int file = 0; file < files.size(); file++) {
            Map<String, PartitionName> own = new HashMap<>();
            for (PartitionName name : partitionNames(
                    folders.get(file).subList(outerCount, folders.get(file).size()))) {
                PartitionName above = own.put(name.column(), name);
                if (above != null && !above.equals(name)) {
                    throw new TenonException(
                            ErrorCode.AMBIGUOUS_NAME,
                            "\"%s\" lies in two folders for column \"%s\"; name a path beneath the first, or set hive_partitioning = false"
                                    .formatted(files.get(file).name(), name.key()));
                }
                firsts.putIfAbsent(name.column(), name);
                outer.remove(name.column());
            }
            inner.add(own);
        }
        Map<String, Type> types = declaredTypes(declared, firsts);
        return firsts.values().stream()
                .map(first -> new PartitionColumn(
                        first.key(),
                        IntStream.range(0, files.size())
                                .<@Nullable PartitionName>mapToObj(file -> {
                                    PartitionName name =
                                            inner.get(file).getOrDefault(first.column(), outer.get(first.column()));
                                    return name == null
                                            ? null
                                            : name.asMeantBy(() -> FileFormats.createdBy(
                                                    files.get(file).file()));
                                })
                                .toList(),
                        outer.containsKey(first.column()),
                        types.get(first.column())))
                .toList();
    }

    private static List<PartitionName> partitionNames(List<String> folders) {
        return folders.stream()
                .flatMap(folder -> PartitionName.parse(folder).stream())
                .toList();
    }

    private static int commonPrefix(Stream<List<String>> paths) {
        return paths.reduce((one, other) -> {
                    int length = 0;
                    while (length < Math.min(one.size(), other.size())
                            && one.get(length).equals(other.get(length))) {
                        length++;
                    }
                    return one.subList(0, length);
                })
                .orElseThrow()
                .size();
    }

    private static Map<String, Type> declaredTypes(List<Field> declared, Map<String, PartitionName> columns) {
        Map<String, Type> types = new HashMap<>();
        for (Field field : declared) {
            if (!columns.containsKey(UniqueColumnNames.key(field.name()))) {
                throw new TenonException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "Option %s names \"%s\", which is the key of no folder%s"
                                .formatted(
                                        FileTables.PARTITION_TYPES,
                                        field.name(),
                                        NearNames.suggestion(field.name(), columns.keySet())));
            }
            types.put(UniqueColumnNames.key(field.name()), field.type());
        }
        return types;
    }
}
