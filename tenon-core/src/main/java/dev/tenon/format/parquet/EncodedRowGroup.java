package dev.tenon.format.parquet;

import dev.tenon.format.common.ByteSink;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** An encoded row group in memory. Any thread can build one, before its offset in the file is known. */
public final class EncodedRowGroup {
    /** Large enough for dictionaries to pay, and small enough to keep many threads busy when it is read. */
    public static final int DEFAULT_ROWS = 122_880;

    final ByteSink bytes = new ByteSink();
    final List<ChunkEncoder.Encoded> chunks = new ArrayList<>();
    final int rowCount;

    /** The sort key of the first row of each block of {@link PageFormat#maxRows}, and then of the last row. */
    final Batch fences;

    /**
     * Encodes at least one row. {@code sortKey} has the positions of the fields by which the rows are sorted, if any.
     */
    public EncodedRowGroup(List<Field> fields, List<Batch> batches, List<Integer> sortKey, PageFormat format) {
        rowCount = batches.stream().mapToInt(Batch::size).sum();
        int[] fenceRows = IntStream.concat(
                        IntStream.iterate(0, row -> row < rowCount, row -> row + format.maxRows()),
                        IntStream.of(rowCount - 1))
                .toArray();
        Vector[] fenceColumns = new Vector[sortKey.size()];
        for (int field = 0; field < fields.size(); field++) {
            int column = field;
            Vector whole = Vectors.concatenate(
                    fields.get(field).type(),
                    batches.stream().map(batch -> batch.column(column)).toList());
            Shredder.leaves(fields.get(field), whole)
                    .forEach(leaf -> chunks.add(new ChunkEncoder(leaf, format, bytes).encode()));
            if (sortKey.contains(field)) {
                fenceColumns[sortKey.indexOf(field)] = whole.copy(fenceRows, fenceRows.length);
            }
        }
        fences = Batch.of(fenceRows.length, List.of(fenceColumns));
    }

    public int rowCount() {
        return rowCount;
    }

    public int byteCount() {
        return bytes.size();
    }

    /** The row group's footer metadata, given its offset in the file. Called once. */
    RowGroup placedAt(long position) {
        RowGroup group =
                new RowGroup().setNum_rows(rowCount).setFile_offset(position).setTotal_compressed_size(bytes.size());
        for (ChunkEncoder.Encoded encoded : chunks) {
            ColumnMetaData chunk = encoded.metadata();
            chunk.setData_page_offset(position + chunk.getData_page_offset());
            if (chunk.isSetDictionary_page_offset()) {
                chunk.setDictionary_page_offset(position + chunk.getDictionary_page_offset());
            }
            group.addToColumns(new ColumnChunk(0).setMeta_data(chunk));
            group.setTotal_byte_size(group.getTotal_byte_size() + chunk.getTotal_uncompressed_size());
        }
        return group;
    }
}
