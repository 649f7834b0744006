package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.TableStatistics;
import dev.tenon.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table version in Parquet files. The files hold exactly its rows, so other tools can read them. Each data file is covered
 * by one {@link IndexRun} of each secondary index, except in a statement's intermediate versions.
 */
public final class StoredTable extends TableVersion {
    /** A new run absorbs each old run of at most this many times its size, so a tablet has logarithmically many runs. */
    private static final int MERGE_RATIO = 2;

    private final DataFolder folder;
    private final List<DataFile> files;
    private final List<IndexRun> runs;
    private final StoredSource source;

    /** An empty table. */
    public StoredTable(TableDefinition definition, DataFolder folder) {
        this(definition, folder, List.of(), List.of(), TableStatistics.NONE);
    }

    /** Omits the runs of dropped indexes, and those without a live entry. */
    StoredTable(
            TableDefinition definition,
            DataFolder folder,
            List<DataFile> files,
            List<IndexRun> runs,
            TableStatistics statistics) {
        super(definition, statistics);
        Set<Integer> numbers = files.stream().map(DataFile::number).collect(Collectors.toSet());
        this.folder = folder;
        this.files = files;
        this.runs = runs.stream()
                .filter(run -> definition.index(run.index()).isPresent()
                        && run.dataFiles().stream().anyMatch(numbers::contains))
                .toList();
        this.source = new StoredSource(definition, files, this.runs, statistics, false);
    }

    @Override
    public TableSource source() {
        return source;
    }

    @Override
    public TableSource addressedSource() {
        return source.addressed().orElseThrow();
    }

    @Override
    public List<DataFile> parts() {
        return files;
    }

    @Override
    public PendingWrite<List<Part>> writeParts(MemoryAccount memory) {
        TabletFileWriter writer = new TabletFileWriter(folder, definition(), null, memory);
        // A number that a run still mentions is not reused, or its dead entries would point into the new file.
        int last = Stream.concat(
                        files.stream().map(DataFile::number), runs.stream().flatMap(run -> run.dataFiles().stream()))
                .reduce(0, Math::max);
        return new PendingWrite<>(
                writer,
                () -> IntStream.range(0, writer.written().size())
                        .<Part>mapToObj(index -> new DataFile(
                                Math.addExact(last, index + 1), writer.written().get(index)))
                        .toList());
    }

    /**
     * The data files that new runs of an index should cover: those that no run covers, and those whose run is small enough
     * to merge or is mostly dead.
     */
    public List<DataFile> filesToIndex(Index index) {
        Map<Integer, DataFile> lacking = files.stream().collect(Collectors.toMap(DataFile::number, file -> file));
        Map<IndexRun, List<DataFile>> live = new LinkedHashMap<>();
        runs.stream()
                .filter(run -> run.isOf(index))
                .forEach(run -> live.put(
                        run,
                        run.dataFiles().stream()
                                .map(lacking::remove)
                                .filter(Objects::nonNull)
                                .toList()));
        Set<DataFile> chosen = new HashSet<>(lacking.values());
        Map<Tablet, Long> newRows =
                chosen.stream().collect(Collectors.toMap(DataFile::tablet, DataFile::rowCount, Long::sum));
        live.entrySet().stream()
                .sorted(Comparator.comparingLong(run -> rows(run.getValue())))
                .forEach(run -> {
                    WrittenFile old = run.getKey().written();
                    long rows = rows(run.getValue());
                    if (rows <= MERGE_RATIO * newRows.getOrDefault(old.tablet(), 0L)
                            || MERGE_RATIO * rows < old.rowCount()) {
                        chosen.addAll(run.getValue());
                        newRows.merge(old.tablet(), rows, Long::sum);
                    }
                });
        return files.stream().filter(chosen::contains).toList();
    }

    /**
     * Starts to write index runs for these files. The writer's input has each row's key, address and, if the table has
     * tablets, tablet code, sorted by tablet and key. The result is the table with the new runs.
     */
    public PendingWrite<StoredTable> writeIndex(Index index, List<DataFile> indexed, MemoryAccount memory) {
        TabletFileWriter writer = new TabletFileWriter(folder, definition(), index, memory);
        Map<Tablet, Set<Integer>> numbers = indexed.stream()
                .collect(Collectors.groupingBy(
                        DataFile::tablet, Collectors.mapping(DataFile::number, Collectors.toSet())));
        return new PendingWrite<>(writer, () -> {
            List<IndexRun> next = new ArrayList<>(runs);
            next.removeIf(run -> run.isOf(index)
                    && !Collections.disjoint(
                            run.dataFiles(), numbers.getOrDefault(run.written().tablet(), Set.of())));
            writer.written()
                    .forEach(file ->
                            next.add(new IndexRun(index.name(), requireNonNull(numbers.get(file.tablet())), file)));
            return new StoredTable(definition(), folder, files, next, statistics());
        });
    }

    List<IndexRun> runs() {
        return runs;
    }

    @Override
    TableVersion with(
            TableDefinition otherDefinition, List<? extends Part> otherParts, TableStatistics otherStatistics) {
        List<DataFile> otherFiles =
                otherParts.stream().map(DataFile.class::cast).toList();
        return new StoredTable(otherDefinition, folder, otherFiles, runs, otherStatistics);
    }

    @Override
    Stream<StorageResource> resources() {
        return fileNames().map(folder::resource);
    }

    /** The names of its data files and index files. */
    Stream<String> fileNames() {
        return Stream.concat(
                        files.stream().map(DataFile::written), runs.stream().map(IndexRun::written))
                .map(written -> written.file().name());
    }

    private static long rows(List<DataFile> some) {
        return some.stream().mapToLong(DataFile::rowCount).sum();
    }
}
