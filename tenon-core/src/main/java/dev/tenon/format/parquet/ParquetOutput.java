package dev.tenon.format.parquet;

import dev.tenon.format.common.ByteSink;
import dev.tenon.io.OutputFile;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;

/**
 * Writes a Parquet file from encoded row groups, in the layout that {@link PagedFile} describes. If it is closed before
 * {@link #finish}, no file remains.
 */
public final class ParquetOutput implements AutoCloseable {
    private static final byte[] MAGIC = Footer.MAGIC.getBytes(StandardCharsets.US_ASCII);

    /** The Thrift objects and the page directory of one column chunk. */
    private static final int CHUNK_METADATA_BYTES = 600;

    /** {@link #finish} concatenates and encodes the fences, and copies them to the trailer. */
    private static final int COPIES_OF_FENCES = 6;

    private final OutputFile output;
    private final List<Field> fields;
    private final List<Field> keyFields;
    private final PageFormat format;
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private final List<List<PageDirectory>> directories = new ArrayList<>();
    private final List<Batch> fences = new ArrayList<>();
    private Batch lastKey = Batch.EMPTY;
    private long position;
    private long rowCount;
    private long retainedBytes;

    /** The fields, sort key and format must be those with which the row groups are encoded. */
    public ParquetOutput(OutputFile output, List<Field> fields, List<Integer> sortKey, PageFormat format) {
        this.output = output;
        this.fields = fields;
        this.keyFields = sortKey.stream().map(fields::get).toList();
        this.format = format;
    }

    public long rowCount() {
        return rowCount;
    }

    public long byteCount() {
        return position;
    }

    /** The memory for the metadata and fences that it holds until {@link #finish}, and for writing them. */
    public long retainedBytes() {
        return retainedBytes;
    }

    public void append(EncodedRowGroup group) {
        start();
        rowGroups.add(group.placedAt(position));
        directories.add(group.chunks.stream().map(ChunkEncoder.Encoded::pages).toList());
        fences.add(group.fences.slice(0, group.fences.size() - 1, Scratch.HEAP).copy());
        retainedBytes += COPIES_OF_FENCES * fences.get(fences.size() - 1).retainedBytes()
                + (long) CHUNK_METADATA_BYTES * group.chunks.size();
        lastKey = group.fences.slice(group.fences.size() - 1, 1, Scratch.HEAP);
        rowCount += group.rowCount;
        write(group.bytes.array(), group.bytes.size());
    }

    /** Writes the trailer, and commits the file under its final name. */
    public PagedFile.Fingerprint finish() {
        start();
        List<SchemaElement> schema =
                new ArrayList<>(List.of(new SchemaElement("schema").setNum_children(fields.size())));
        fields.forEach(field -> schema.addAll(Shredder.schemaOf(field, FieldRepetitionType.OPTIONAL)));
        FileMetaData metadata = new FileMetaData(1, schema, rowCount, rowGroups)
                .setCreated_by("Tenon")
                .setColumn_orders(Collections.nCopies(
                        (int) schema.stream().filter(SchemaElement::isSetType).count(),
                        ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        ByteSink trailer = new ByteSink();
        if (!keyFields.isEmpty()) {
            writeFences(trailer, metadata);
        }
        writeDirectories(trailer);
        int footerStart = trailer.size();
        Thrift.write(metadata, trailer);
        trailer.writeLittleEndian(trailer.size() - footerStart, Integer.BYTES);
        trailer.write(MAGIC, 0, MAGIC.length);
        write(trailer.array(), trailer.size());
        output.commit();
        return new PagedFile.Fingerprint(
                position, trailer.size(), PageDirectory.checksum(trailer.array(), 0, trailer.size()));
    }

    @Override
    public void close() {
        output.close();
    }

    private void writeFences(ByteSink trailer, FileMetaData metadata) {
        fences.add(lastKey);
        EncodedRowGroup group = new EncodedRowGroup(keyFields, fences, List.of(), PageFormat.large(format.codec()));
        trailer.write(group.bytes);
        ByteSink description = new ByteSink();
        Thrift.write(group.placedAt(position), description);
        metadata.addToKey_value_metadata(new KeyValue(PagedFile.FENCES)
                .setValue(Base64.getEncoder().encodeToString(Arrays.copyOf(description.array(), description.size()))));
        metadata.addToKey_value_metadata(
                new KeyValue(PagedFile.BLOCK_ROWS).setValue(Integer.toString(format.maxRows())));
    }

    private void writeDirectories(ByteSink trailer) {
        for (int group = 0; group < rowGroups.size(); group++) {
            for (int column = 0; column < directories.get(group).size(); column++) {
                rowGroups
                        .get(group)
                        .getColumns()
                        .get(column)
                        .setOffset_index_offset(position + trailer.size())
                        .setOffset_index_length(directories
                                .get(group)
                                .get(column)
                                .write(rowGroups.get(group).getFile_offset(), trailer));
            }
        }
    }

    private void start() {
        if (position == 0) {
            write(MAGIC, MAGIC.length);
        }
    }

    private void write(byte[] bytes, int length) {
        output.write(bytes, 0, length);
        position += length;
    }
}
