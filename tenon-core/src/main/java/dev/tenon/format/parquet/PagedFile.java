package dev.tenon.format.parquet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.statistics.HeapSize;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.memory.CacheEntry;
import dev.tenon.memory.MemoryCache;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.KeyRows;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.VectorBuilder;
import java.io.ByteArrayInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;

/**
 * A Parquet file of Tenon's own, in which any page is found with one read and every byte is under a checksum.
 *
 * <pre>
 * "PAR1"  row groups  fences  a PageDirectory per chunk  footer  its length  "PAR1"
 *                     '------------------ the trailer -----------------------'
 * </pre>
 *
 * Each row group of a sorted file is cut into blocks of equally many rows. The fences are the key of each block's first
 * row and then of the file's last, encoded as a row group that only a key of the footer's metadata describes.
 * Immutable, and holds no data but the fences.
 */
public final class PagedFile {
    static final String FENCES = "tenon.fences";
    static final String BLOCK_ROWS = "tenon.block_rows";

    /** The heap sizes of this object with its collections, and of a {@link Block} with its place in the fences' comparator. */
    private static final int OBJECT_BYTES = 500;

    private static final int BLOCK_BYTES = 40;

    private final FileRef file;
    private final List<ParquetColumn> columns = new ArrayList<>();
    private final List<RowGroupSplit> rowGroups = new ArrayList<>();
    private final Map<String, String> properties;

    /** The number of the first row of each row group, and then the number of rows. */
    private final long[] firstRows;

    private final CacheEntry<Blocks> blocks;

    /** The fingerprint of a file, which the manifest stores: its size, and the length and CRC-32C of its trailer. */
    public record Fingerprint(long bytes, int trailerBytes, int checksum) implements Serializable {}

    /** A run of rows within one row group. */
    public record Block(int rowGroup, int firstRow, int rowCount) {}

    /** The blocks of a sorted file with their fences, of which there is one more than blocks. */
    public record Blocks(List<Block> blocks, KeyRows fences, long retainedBytes) {}

    /** Reads the trailer of a file that was written with these fields. */
    public PagedFile(FileRef file, Fingerprint fingerprint, List<Field> fields, MemoryCache cache) {
        this.file = file;
        this.blocks = cache.newEntry();
        byte[] trailer = trailer(file, fingerprint);
        int end = trailer.length - Footer.TAIL_BYTES;
        int length = Bytes.getInt(trailer, end);
        FileMetaData metadata = Thrift.read(
                new FileMetaData(), new ByteArrayInputStream(trailer, end - length, length), length, "its footer");
        SchemaReader.topLevel(metadata)
                .forEach(column ->
                        columns.add(column.trustedAs(fields.get(columns.size()).type())));
        metadata.getRow_groups().forEach(group -> rowGroups.add(rowGroup(columns, group, trailer, file.size())));
        properties = requireNonNullElse(metadata.getKey_value_metadata(), List.<KeyValue>of()).stream()
                .collect(Collectors.toMap(KeyValue::getKey, KeyValue::getValue));
        firstRows = new long[rowGroups.size() + 1];
        for (int group = 0; group < rowGroups.size(); group++) {
            firstRows[group + 1] = firstRows[group] + rowGroups.get(group).rowCount();
        }
    }

    /** An estimate of its heap size, without the fences, which are cached separately. */
    public long retainedBytes() {
        return OBJECT_BYTES
                + file.retainedBytes()
                + ParquetSchema.ofOwnFile(columns).retainedBytes()
                + HeapSize.ofValue(properties.get(FENCES))
                + rowGroups.stream()
                        .mapToLong(group -> ColumnChunkInfo.retainedBytes(group.chunks()))
                        .sum();
    }

    public List<? extends Split> rowGroups() {
        return rowGroups;
    }

    public long firstRowOf(int rowGroup) {
        return firstRows[rowGroup];
    }

    public int rowGroupOf(int row) {
        int found = Arrays.binarySearch(firstRows, row);
        return found >= 0 ? found : -found - 2;
    }

    /** Whether the statistics prove that no value of a sort field in this file exceeds any in the other. */
    public boolean precedes(PagedFile other, int field) {
        Object last = rowGroups.get(rowGroups.size() - 1).range(field).max();
        Object first = other.rowGroups.get(0).range(field).min();
        return last != null
                && first != null
                && Values.compare(columns.get(field).field().type(), last, first) <= 0;
    }

    public ParquetReader newReader(List<Integer> fields, Reservation memory) {
        return new ParquetReader(file, columns, fields, memory);
    }

    /**
     * The blocks and fences of a file that was written sorted by these fields. They are read on first use, and cached.
     */
    public Blocks blocks(List<Integer> sortKey, Reservation memory) {
        return blocks.get(() -> readBlocks(sortKey, memory), Blocks::retainedBytes);
    }

    private Blocks readBlocks(List<Integer> sortKey, Reservation memory) {
        int blockRows = Integer.parseInt(requireNonNull(properties.get(BLOCK_ROWS)));
        List<Block> all = new ArrayList<>();
        for (int group = 0; group < rowGroups.size(); group++) {
            int rows = (int) rowGroups.get(group).rowCount();
            for (int first = 0; first < rows; first += blockRows) {
                all.add(new Block(group, first, Math.min(blockRows, rows - first)));
            }
        }
        Batch fences = readFences(sortKey, memory);
        List<Type> types =
                sortKey.stream().map(key -> columns.get(key).field().type()).toList();
        return new Blocks(
                all,
                new KeyRows(types, fences, Scratch.HEAP),
                (long) BLOCK_BYTES * all.size() + fences.retainedBytes());
    }

    private Batch readFences(List<Integer> sortKey, Reservation memory) {
        byte[] description = Base64.getDecoder().decode(properties.get(FENCES));
        RowGroup group =
                Thrift.read(new RowGroup(), new ByteArrayInputStream(description), description.length, "its fences");
        List<Integer> all = IntStream.range(0, sortKey.size()).boxed().toList();
        List<ParquetColumn> keys = all.stream()
                .map(key -> columns.get(sortKey.get(key)).atLeaf(key))
                .toList();
        List<VectorBuilder> fences = keys.stream()
                .map(key -> VectorBuilder.of(key.field().type(), 0))
                .toList();
        try (ParquetReader reader = new ParquetReader(file, keys, all, memory)) {
            reader.open(new RowGroupSplit.Loaded(
                    group.getNum_rows(), ParquetSchema.ofOwnFile(keys).chunks(group, file.size())));
            // Long keys take several windows.
            for (int count = reader.advance(Integer.MAX_VALUE); count > 0; count = reader.advance(Integer.MAX_VALUE)) {
                int[] rows = Rows.range(0, count, Scratch.HEAP);
                for (int key : all) {
                    fences.get(key).append(reader.read(key, rows, count, Scratch.HEAP));
                }
            }
        }
        return Batch.of(
                (int) group.getNum_rows(),
                fences.stream().map(VectorBuilder::build).toList());
    }

    private static byte[] trailer(FileRef file, Fingerprint fingerprint) {
        try (InputFile input = file.open()) {
            MalformedException.check(
                    file.size() == fingerprint.bytes(),
                    "it has " + file.size() + " bytes, and was written with " + fingerprint.bytes());
            byte[] trailer = new byte[fingerprint.trailerBytes()];
            input.read(fingerprint.bytes() - trailer.length, trailer, 0, trailer.length);
            MalformedException.check(
                    PageDirectory.checksum(trailer, 0, trailer.length) == fingerprint.checksum(),
                    "its footer fails its checksum");
            return trailer;
        } catch (MalformedException e) {
            throw Footer.damaged(file, String.valueOf(e.getMessage()), e);
        }
    }

    private static RowGroupSplit rowGroup(List<ParquetColumn> columns, RowGroup group, byte[] trailer, long fileSize) {
        List<ColumnChunkInfo> chunks = new ArrayList<>();
        for (ColumnChunkInfo chunk : ParquetSchema.ofOwnFile(columns).chunks(group, fileSize)) {
            chunks.add(withPages(columns.get(chunks.size()), chunk, group, trailer, fileSize));
        }
        return new RowGroupSplit.Loaded(group.getNum_rows(), chunks);
    }

    private static ColumnChunkInfo withPages(
            ParquetColumn column, ColumnChunkInfo chunk, RowGroup group, byte[] trailer, long fileSize) {
        if (!column.members().isEmpty()) {
            return ColumnChunkInfo.nested(IntStream.range(0, column.members().size())
                    .mapToObj(member -> withPages(
                            column.members().get(member), chunk.members().get(member), group, trailer, fileSize))
                    .toList());
        }
        ColumnChunk stored = group.getColumns().get(column.leaf());
        int start = (int) (stored.getOffset_index_offset() - (fileSize - trailer.length));
        return chunk.with(
                PageDirectory.read(trailer, start, stored.getOffset_index_length(), chunk, (int) group.getNum_rows()));
    }
}
