package dev.tenon.format.parquet;

import dev.tenon.catalog.statistics.HeapSize;
import dev.tenon.type.ValueRange;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * The columns of a Parquet file, by which the metadata of its row groups is validated and converted.
 *
 * @param typeOrder the leaves whose min/max statistics the footer declares to be in the order of their type
 */
record ParquetSchema(List<ParquetColumn> columns, BitSet typeOrder) implements Serializable {
    /** A column with its field, without its name. */
    private static final int COLUMN_BYTES = 80;

    /** Far more than a chunk has, and few enough that their sizes can be added. */
    private static final long MAX_VALUES = 1L << 40;

    static ParquetSchema of(FileMetaData metadata) {
        BitSet typeOrder = new BitSet();
        for (int leaf = 0; leaf < metadata.getColumn_ordersSize(); leaf++) {
            typeOrder.set(leaf, metadata.getColumn_orders().get(leaf).isSetTYPE_ORDER());
        }
        return new ParquetSchema(SchemaReader.read(metadata), typeOrder);
    }

    /** For a file that Tenon wrote, whose statistics are all in type order. */
    static ParquetSchema ofOwnFile(List<ParquetColumn> columns) {
        BitSet all = new BitSet();
        columns.stream()
                .flatMap(ParquetColumn::tree)
                .filter(column -> column.leaf() >= 0)
                .forEach(column -> all.set(column.leaf()));
        return new ParquetSchema(columns, all);
    }

    /** A chunk for each column. All must end by the offset {@code dataEnd}. */
    List<ColumnChunkInfo> chunks(RowGroup group, long dataEnd) {
        return columns.stream().map(column -> chunk(column, group, dataEnd)).toList();
    }

    long retainedBytes() {
        return columns.stream()
                .flatMap(ParquetColumn::tree)
                .mapToLong(
                        column -> COLUMN_BYTES + HeapSize.ofValue(column.field().name()))
                .sum();
    }

    private ColumnChunkInfo chunk(ParquetColumn column, RowGroup group, long dataEnd) {
        if (!column.members().isEmpty()) {
            return ColumnChunkInfo.nested(column.members().stream()
                    .map(member -> chunk(member, group, dataEnd))
                    .toList());
        } else if (column.unsupportedKind() != null) {
            return ColumnChunkInfo.ABSENT;
        }
        MalformedException.check(column.leaf() < group.getColumnsSize(), "a row group lacks a column");
        ColumnChunk chunk = group.getColumns().get(column.leaf());
        MalformedException.check(
                chunk.isSetMeta_data()
                        && (!chunk.isSetFile_path() || chunk.getFile_path().isEmpty()),
                "a column is encrypted or lies in another file");
        ColumnMetaData metadata = chunk.getMeta_data();
        MalformedException.check(
                (column.repetition() == 0
                                ? metadata.getNum_values() == group.getNum_rows()
                                : metadata.getNum_values() >= group.getNum_rows()
                                        && metadata.getNum_values() < MAX_VALUES)
                        && metadata.getType() == column.physical().toThrift(),
                "its footer contradicts itself about a column");
        // Some writers give 0 for a dictionary that is missing, or that lies at the offset of the data.
        long dictionaryStart = metadata.getDictionary_page_offset();
        long dataStart = metadata.getData_page_offset();
        long start = dictionaryStart > 0 ? Math.min(dictionaryStart, dataStart) : dataStart;
        long length = metadata.getTotal_compressed_size();
        MalformedException.check(
                start >= 0 && length >= 0 && length <= dataEnd - start, "a column lies outside the file");
        return new ColumnChunkInfo(
                start,
                start + length,
                metadata.getTotal_uncompressed_size(),
                metadata.getCodec(),
                column.repetition() > 0
                        ? ValueRange.UNKNOWN
                        : ChunkStatistics.range(
                                column, metadata.getStatistics(), group.getNum_rows(), typeOrder.get(column.leaf())),
                column.repetition() > 0 ? null : IndexLocation.of(chunk, typeOrder.get(column.leaf())),
                null,
                metadata.getNum_values(),
                List.of());
    }
}
