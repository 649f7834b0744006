package dev.tenon.format.parquet;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.vector.Bytes;
import java.io.BufferedInputStream;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * What the end of a Parquet file says, checked against the file's size.
 *
 * <pre>"PAR1"  chunks of row group 0  chunks of row group 1 ...  metadata  length of metadata  "PAR1"</pre>
 */
record Footer(List<ParquetColumn> columns, List<RowGroupSplit> rowGroups, String createdBy) implements Serializable {
    static final String MAGIC = "PAR1";

    private static final String ENCRYPTED_MAGIC = "PARE";
    static final int TAIL_BYTES = Integer.BYTES + MAGIC.length();
    private static final int READ_BYTES = 64 * 1024;

    static Footer read(FileRef file) {
        try (InputFile input = file.open()) {
            MalformedException.check(file.size() >= MAGIC.length() + TAIL_BYTES, "it is too short");
            long end = file.size() - TAIL_BYTES;
            byte[] tail = new byte[TAIL_BYTES];
            input.read(end, tail, 0, TAIL_BYTES);
            String magic = new String(tail, Integer.BYTES, MAGIC.length(), StandardCharsets.ISO_8859_1);
            if (magic.equals(ENCRYPTED_MAGIC)) {
                throw TenonException.unsupported("The encryption of \"" + file.path() + "\"");
            }
            MalformedException.check(magic.equals(MAGIC), "it has no footer, so it is cut short or of another format");
            int length = Bytes.getInt(tail, 0);
            MalformedException.check(
                    length > 0 && length <= end - MAGIC.length(), "its footer has an impossible length");
            InputStream metadata = new BufferedInputStream(input.stream(end - length, end), READ_BYTES);
            return of(Thrift.read(new FileMetaData(), metadata, length, "its footer"), end - length);
        } catch (MalformedException e) {
            throw damaged(file, String.valueOf(e.getMessage()), e);
        }
    }

    static TenonException damaged(FileRef file, String reason, Throwable cause) {
        return new TenonException(
                ErrorCode.DAMAGED_FILE, "Cannot read \"" + file.path() + "\" as Parquet: " + reason, cause);
    }

    private static Footer of(FileMetaData metadata, long dataEnd) {
        List<ParquetColumn> columns = SchemaReader.read(metadata);
        IntPredicate typeOrder = leaf -> leaf < metadata.getColumn_ordersSize()
                && metadata.getColumn_orders().get(leaf).isSetTYPE_ORDER();
        List<RowGroupSplit> rowGroups = new ArrayList<>();
        for (RowGroup group : metadata.getRow_groups()) {
            MalformedException.check(group.getNum_rows() >= 0, "a row group has a negative number of rows");
            if (group.getNum_rows() > 0) {
                rowGroups.add(rowGroup(columns, group, dataEnd, typeOrder));
            }
        }
        return new Footer(columns, rowGroups, Objects.toString(metadata.getCreated_by(), ""));
    }

    /** Of a file that Tenon wrote, whose bounds are all in the order of their types. */
    static RowGroupSplit rowGroup(List<ParquetColumn> columns, RowGroup group, long dataEnd) {
        return rowGroup(columns, group, dataEnd, leaf -> true);
    }

    private static RowGroupSplit rowGroup(
            List<ParquetColumn> columns, RowGroup group, long dataEnd, IntPredicate typeOrder) {
        return new RowGroupSplit(
                group.getNum_rows(),
                columns.stream()
                        .map(column -> chunk(column, group, dataEnd, typeOrder))
                        .toList());
    }

    private static ColumnChunkInfo chunk(ParquetColumn column, RowGroup group, long dataEnd, IntPredicate typeOrder) {
        if (column.obstacle() != null) {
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
                metadata.getNum_values() == group.getNum_rows()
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
                ChunkStatistics.range(
                        column, metadata.getStatistics(), group.getNum_rows(), typeOrder.test(column.leaf())),
                null);
    }
}
