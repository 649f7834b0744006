package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.source.IndexReader;
import dev.tenon.catalog.source.KeyRanges;
import dev.tenon.catalog.source.Split;
import dev.tenon.format.parquet.PagedFile;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.KeyRows;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the table rows that an index finds. It collects some thousand index entries at a time and fetches their rows in
 * file order, one row group per window, so that no page is loaded twice for them. Indexed columns come from the
 * entries; the table is read only for other columns.
 */
final class IndexLookup implements IndexReader {
    private static final int ENTRIES_PER_STEP = 1 << 14;

    private final SortedFiles files;
    private final Index index;
    private final List<Type> keyTypes;
    private final List<Integer> fields;

    /** The places in the key of those of its fields that are read. */
    private final List<Integer> wantedKeys;

    private final int storedFields;
    private final Reservation memory;
    private final DataFileReader table;
    private final Deque<SortedFiles.Sorted> unsearched = new ArrayDeque<>();
    private final Set<Integer> partitions = new HashSet<>();
    private SortedFileSearch.@Nullable Ranges ranges;
    private @Nullable Search search;
    private boolean searching;
    private long probes;
    private long pages;
    private long fetches;

    private Entries entries = new Entries(new long[0], List.of(), 0);
    private int windowStart;
    private int windowEnd;
    private int fetchedInWindow;
    private int maxWindowRows;
    private @Nullable FileRowGroup openGroup;

    private record Search(SortedFiles.Sorted file, SortedFileSearch finder) {}

    /** A batch of index entries. They are sorted by row address if the table is read. */
    private record Entries(long[] addresses, List<Vector> keys, long bytes) {}

    IndexLookup(TableDefinition definition, SortedFiles files, Index index, List<Integer> fields, Reservation memory) {
        this.files = files;
        this.index = index;
        this.keyTypes = definition.types(index.fields());
        this.fields = fields;
        this.wantedKeys = fields.stream()
                .map(index.fields()::indexOf)
                .filter(key -> key >= 0)
                .toList();
        this.storedFields = definition.columns().size();
        this.memory = memory;
        this.table = new DataFileReader(fields, storedFields, memory);
    }

    @Override
    public void open(Split split) {
        KeyRanges sought = (KeyRanges) split;
        ranges = new SortedFileSearch.Ranges(
                keys(sought.low()),
                keys(sought.high()),
                Math.max(sought.low().columnCount(), sought.high().columnCount()),
                sought.firstMatchOnly());
        unsearched.clear();
        unsearched.addAll(files.in(index, sought.tablets()));
        searching = false;
        windowEnd = entries.addresses().length;
    }

    @Override
    public int advance(int maxRows) {
        if (windowEnd == entries.addresses().length) {
            gatherEntries();
        }
        windowStart = windowEnd;
        windowEnd = Math.min(entries.addresses().length, windowStart + maxRows);
        fetchedInWindow = 0;
        if (windowStart < windowEnd && readsTable()) {
            enterRowGroup();
        }
        return windowEnd - windowStart;
    }

    @Override
    public Vector read(int column, int[] rows, int count, Scratch scratch) {
        int key = index.fields().indexOf(fields.get(column));
        if (key >= 0) {
            return entries.keys()
                    .get(wantedKeys.indexOf(key))
                    .gather(Rows.shifted(rows, count, windowStart, scratch), count, scratch);
        }
        if (!index.isClustered() && fields.get(column) < storedFields && count > fetchedInWindow) {
            fetches += count - fetchedInWindow;
            fetchedInWindow = count;
        }
        int first = (int) requireNonNull(openGroup).firstRow();
        int[] inGroup = scratch.ints(count);
        for (int i = 0; i < count; i++) {
            inGroup[i] = (int) entries.addresses()[windowStart + rows[i]] - first;
        }
        return table.read(column, inGroup, count, scratch);
    }

    @Override
    public Counters counters() {
        SortedFileSearch open = search == null ? null : search.finder();
        return new Counters(
                probes + (open == null ? 0 : open.probes()),
                fetches,
                pages + (open == null ? 0 : open.pagesRead()) + table.pagesRead(),
                partitions);
    }

    @Override
    public void close() {
        closeSearch();
        table.close();
    }

    private KeyRows keys(Batch ends) {
        return new KeyRows(keyTypes.subList(0, ends.columnCount()), ends, Scratch.HEAP);
    }

    private boolean readsTable() {
        return wantedKeys.size() < fields.size();
    }

    /** Ends the window with the row group of its first row. */
    private void enterRowGroup() {
        long address = entries.addresses()[windowStart];
        DataFile file = requireNonNull(files.fileAt(address));
        FileRowGroup group = new FileRowGroup(file, file.open().rowGroupOf((int) address), storedFields);
        if (!group.equals(openGroup)) {
            openGroup = group;
            table.open(group);
            maxWindowRows = table.advance(Integer.MAX_VALUE);
        }
        int found = Arrays.binarySearch(
                entries.addresses(),
                windowStart,
                windowEnd,
                Part.address(file.number(), group.firstRow() + group.rowCount()));
        windowEnd = Math.min(windowStart + maxWindowRows, found >= 0 ? found : -found - 1);
    }

    private void gatherEntries() {
        VectorBuilder addresses = VectorBuilder.of(Type.BIGINT, 0);
        List<VectorBuilder> keys = wantedKeys.stream()
                .map(key -> VectorBuilder.of(keyTypes.get(key), 0))
                .toList();
        while (addresses.size() < ENTRIES_PER_STEP
                && keys.stream().mapToLong(VectorBuilder::stringBytes).sum() < Batch.TARGET_BYTES
                && (searching || startNextFile())) {
            int count = requireNonNull(search).finder().next();
            searching = count >= 0;
            if (count > 0) {
                addLive(search, count, addresses, keys);
            }
        }
        long[] found = Arrays.copyOf(((LongVector) addresses.build()).values(), addresses.size());
        List<Vector> values = keys.stream().map(VectorBuilder::build).toList();
        long bytes = (long) Long.BYTES * found.length
                + values.stream().mapToLong(Vector::retainedBytes).sum();
        memory.grow(bytes - entries.bytes());
        entries = readsTable() ? inFileOrder(new Entries(found, values, bytes)) : new Entries(found, values, bytes);
        windowEnd = 0;
        openGroup = null;
    }

    private void addLive(Search from, int count, VectorBuilder addresses, List<VectorBuilder> keys) {
        DataFile data = from.file().data();
        long[] found = data == null ? ((LongVector) from.finder().read(keyTypes.size())).values() : new long[count];
        int[] live = new int[count];
        int kept = 0;
        for (int entry = 0; entry < count; entry++) {
            if (data != null) {
                found[entry] = Part.address(data.number(), from.finder().rowNumber(entry));
            }
            live[kept] = entry;
            kept += from.file().hasDeadEntries() && files.fileAt(found[entry]) == null ? 0 : 1;
        }
        addresses.append(new LongVector(count, found, null).gather(live, kept, Scratch.HEAP));
        for (int key = 0; key < keys.size(); key++) {
            keys.get(key).append(from.finder().read(wantedKeys.get(key)).gather(live, kept, Scratch.HEAP));
        }
    }

    private static Entries inFileOrder(Entries found) {
        long[] sorted = found.addresses().clone();
        Arrays.sort(sorted);
        int[] order = new int[sorted.length];
        for (int entry = 0; entry < order.length; entry++) {
            order[Arrays.binarySearch(sorted, found.addresses()[entry])] = entry;
        }
        return new Entries(
                sorted,
                found.keys().stream()
                        .map(key -> key.gather(order, order.length, Scratch.HEAP))
                        .toList(),
                found.bytes());
    }

    /** A file that was searched last stays open, for when the next ranges are sought in it too. */
    private boolean startNextFile() {
        SortedFileSearch.Ranges sought = requireNonNull(ranges);
        List<Integer> sortKey = index.isClustered() ? index.fields() : IndexRun.sortKey(index);
        for (SortedFiles.Sorted next = unsearched.poll(); next != null; next = unsearched.poll()) {
            PagedFile file = next.written().file().open();
            if (SortedFileSearch.overlaps(file.blocks(sortKey, memory).fences(), sought)) {
                if (search == null || !search.file().equals(next)) {
                    closeSearch();
                    List<Integer> read = index.isClustered()
                            ? sortKey
                            : IntStream.rangeClosed(0, sortKey.size()).boxed().toList();
                    search = new Search(next, new SortedFileSearch(file, read, keyTypes, memory));
                }
                partitions.add(next.written().tablet().partition());
                search.finder()
                        .start(new SortedFileSearch.Ranges(
                                sought.low(),
                                sought.high(),
                                sought.width(),
                                sought.firstMatchOnly() && !next.hasDeadEntries()));
                return true;
            }
        }
        return false;
    }

    private void closeSearch() {
        if (search != null) {
            probes += search.finder().probes();
            pages += search.finder().pagesRead();
            search.finder().close();
            search = null;
        }
    }
}
