package dev.tenon.storage;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.layout.TabletSelection;
import dev.tenon.catalog.source.IndexReader;
import dev.tenon.catalog.source.PagedSource;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.ColumnStatistics;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.catalog.statistics.TableStatistics;
import dev.tenon.format.common.SampledSource;
import dev.tenon.format.parquet.PageFormat;
import dev.tenon.memory.MemoryCache;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one version of a {@link StoredTable}, or of some of its tablets. Its splits are row groups. */
final class StoredSource extends SampledSource implements PartitionedSource, PagedSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;
    private transient @Nullable List<FileRowGroup> splits;
    private transient @Nullable SortedFiles sortedFiles;

    private record Contents(
            TableDefinition table,
            TabletSelection tablets,
            List<DataFile> files,
            List<IndexRun> runs,
            TableStatistics statistics,
            boolean addressed)
            implements Serializable {}

    StoredSource(
            TableDefinition table,
            List<DataFile> files,
            List<IndexRun> runs,
            TableStatistics statistics,
            boolean addressed) {
        this(new Contents(table, TabletSelection.all(table.layout()), files, runs, statistics, addressed));
    }

    /** A source without files has nothing worth caching. */
    private StoredSource(Contents contents) {
        super(
                contents.files().isEmpty()
                        ? MemoryCache.STANDALONE
                        : contents.files().get(0).written().file().cache());
        this.contents = contents;
    }

    @Override
    public String name() {
        return contents.table().name().toString();
    }

    @Override
    public List<Field> fields() {
        return Addresses.fields(contents.table(), contents.addressed());
    }

    @Override
    public TableDefinition definition() {
        return contents.table();
    }

    @Override
    public TabletSelection tablets() {
        return contents.tablets();
    }

    @Override
    public PartitionedSource only(TabletSelection tablets) {
        return tablets.equals(contents.tablets())
                ? this
                : new StoredSource(new Contents(
                        contents.table(),
                        tablets,
                        contents.files().stream()
                                .filter(file -> tablets.has(file.tablet()))
                                .toList(),
                        contents.runs().stream()
                                .filter(run -> tablets.has(run.written().tablet()))
                                .toList(),
                        TableStatistics.NONE,
                        contents.addressed()));
    }

    @Override
    public Optional<TableSource> addressed() {
        return contents.addressed()
                ? Optional.empty()
                : Optional.of(new StoredSource(new Contents(
                        contents.table(),
                        contents.tablets(),
                        contents.files(),
                        contents.runs(),
                        contents.statistics(),
                        true)));
    }

    @Override
    public Tablet tabletOf(Split split) {
        return ((FileRowGroup) split).file().tablet();
    }

    @Override
    public TableSource withoutSplits() {
        return new StoredSource(contents.table(), List.of(), List.of(), TableStatistics.NONE, contents.addressed());
    }

    @Override
    public long rowCount() {
        return contents.files().stream().mapToLong(DataFile::rowCount).sum();
    }

    @Override
    public synchronized List<FileRowGroup> splits() {
        if (splits == null) {
            splits = contents.files().stream()
                    .flatMap(file -> IntStream.range(0, file.open().rowGroups().size())
                            .mapToObj(group -> new FileRowGroup(
                                    file, group, contents.table().columns().size())))
                    .toList();
        }
        return splits;
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new DataFileReader(fields, contents.table().columns().size(), memory);
    }

    /** An addressed source may contain the very rows whose keys are being checked, so its constraints prove nothing. */
    @Override
    public boolean isUnique(List<Integer> fields) {
        return (!contents.addressed() && keys().anyMatch(fields::containsAll)) || sample().isUnique(fields);
    }

    @Override
    public List<Index> indexes() {
        return sortedFiles().indexes();
    }

    @Override
    public IndexReader newIndexReader(Index index, List<Integer> fields, Reservation memory) {
        return new IndexLookup(contents.table(), sortedFiles(), index, fields, memory);
    }

    @Override
    public double searchesPerTablet(Index index) {
        return sortedFiles().searchesPerTablet(index);
    }

    @Override
    public int rowsPerPage() {
        return PageFormat.TABLE.maxRows();
    }

    @Override
    protected TableSample newSample() {
        TableSample sample = super.newSample();
        keys().filter(key -> key.size() == 1)
                .forEach(key -> sample.record(
                        key.get(0),
                        new ColumnStatistics((double) rowCount(), 0, List.of(), true, !contents.addressed())));
        return contents.statistics().applyTo(sample);
    }

    /** The unique keys that have no nullable field. */
    private Stream<List<Integer>> keys() {
        return contents.table().indexes().stream()
                .filter(index -> index.isUnique()
                        && contents.table().fields(index.fields()).stream().noneMatch(Field::nullable))
                .map(Index::fields);
    }

    private synchronized SortedFiles sortedFiles() {
        if (sortedFiles == null) {
            sortedFiles = new SortedFiles(contents.table(), contents.files(), contents.runs());
        }
        return sortedFiles;
    }
}
