package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.format.parquet.PagedFile;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For each index of a table, the files that are sorted by its key: the data files for a clustered index, and its runs
 * for a secondary one. Thread-safe.
 */
final class SortedFiles {
    private final Map<Integer, DataFile> dataFiles = new HashMap<>();
    private final Map<Index, Map<Tablet, List<Sorted>>> byIndex = new LinkedHashMap<>();
    private final Map<Index, Double> searches = new ConcurrentHashMap<>();

    /**
     * One sorted file.
     *
     * @param data the same file as a data file of the table; null for an index run
     * @param hasDeadEntries whether some entries point at rows that the table no longer has
     */
    record Sorted(WrittenFile written, @Nullable DataFile data, boolean hasDeadEntries) {}

    SortedFiles(TableDefinition table, List<DataFile> files, List<IndexRun> runs) {
        files.forEach(file -> dataFiles.put(file.number(), file));
        List<Integer> sortKey = table.layout().sortKey();
        if (!sortKey.isEmpty()) {
            Index clustered = table.indexes().stream()
                    .filter(Index::isClustered)
                    .findFirst()
                    .orElseGet(() -> Index.sortKey(sortKey));
            add(clustered, files.stream().map(file -> new Sorted(file.written(), file, false)));
        }
        for (Index index : table.indexes()) {
            List<IndexRun> own = runs.stream().filter(run -> run.isOf(index)).toList();
            long indexed = own.stream()
                    .flatMap(run -> run.dataFiles().stream())
                    .filter(dataFiles::containsKey)
                    .count();
            if (!index.isClustered() && indexed == files.size()) {
                add(
                        index,
                        own.stream()
                                .map(run -> new Sorted(
                                        run.written(), null, !dataFiles.keySet().containsAll(run.dataFiles()))));
            }
        }
    }

    /** The indexes that cover every data file. */
    List<Index> indexes() {
        return List.copyOf(byIndex.keySet());
    }

    List<Sorted> in(Index index, Tablet tablets) {
        Map<Tablet, List<Sorted>> byTablet = requireNonNull(byIndex.get(index));
        return tablets.partition() != Tablet.ANY && tablets.bucket() != Tablet.ANY
                ? byTablet.getOrDefault(tablets, List.of())
                : byTablet.entrySet().stream()
                        .filter(tablet -> tablets.covers(tablet.getKey()))
                        .flatMap(tablet -> tablet.getValue().stream())
                        .toList();
    }

    /** The file that an address points into, unless the table no longer has it. */
    @Nullable
    DataFile fileAt(long address) {
        return dataFiles.get((int) (address >>> Integer.SIZE));
    }

    double searchesPerTablet(Index index) {
        return searches.computeIfAbsent(
                index,
                unused -> requireNonNull(byIndex.get(index)).values().stream()
                        .mapToDouble(files -> index.isClustered() ? overlap(files, index) : files.size())
                        .average()
                        .orElse(1));
    }

    private void add(Index index, Stream<Sorted> files) {
        byIndex.put(
                index,
                files.collect(Collectors.groupingBy(
                        file -> file.written().tablet(), LinkedHashMap::new, Collectors.toList())));
    }

    /**
     * The number of files that a lookup searches. The files of one load have disjoint key ranges, and so count as one.
     */
    private static int overlap(List<Sorted> files, Index index) {
        int loads = 1;
        for (int next = 1; next < files.size(); next++) {
            PagedFile before = files.get(next - 1).written().file().open();
            loads += before.precedes(
                            files.get(next).written().file().open(),
                            index.fields().get(0))
                    ? 0
                    : 1;
        }
        return loads;
    }
}
