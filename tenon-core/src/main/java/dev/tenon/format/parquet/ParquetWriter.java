package dev.tenon.format.parquet;

import dev.tenon.catalog.TableWriter;
import dev.tenon.format.common.ByteSink;
import dev.tenon.format.common.Options;
import dev.tenon.io.FileStore;
import dev.tenon.io.OutputFile;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;

/** Writes a Parquet file. Each piece is a row group, encoded on its own and told its place when it is appended. */
public final class ParquetWriter implements TableWriter<ParquetWriter.Piece> {
    /** Large enough for dictionaries to pay, and small enough to keep many threads busy when it is read. */
    private static final int DEFAULT_ROW_GROUP_ROWS = 122_880;

    private static final String COMPRESSION = "compression";
    private static final String ROW_GROUP_SIZE = "row_group_size";
    private static final byte[] MAGIC = Footer.MAGIC.getBytes(StandardCharsets.US_ASCII);

    private final List<Field> fields;
    private final CompressionCodec codec;
    private final int rowsPerPiece;
    private final Reservation memory;
    private final OutputFile output;
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private long position;

    /** The bytes of a row group, and its description with offsets counted from its own start. */
    public static final class Piece {
        private final ByteSink bytes = new ByteSink();
        private final RowGroup metadata = new RowGroup();

        private Piece() {}
    }

    public ParquetWriter(
            FileStore store, String path, Map<String, String> given, List<Field> fields, MemoryAccount account) {
        Options options = new Options("COPY to Parquet", given, List.of(COMPRESSION, ROW_GROUP_SIZE));
        String name = options.choice(COMPRESSION, "snappy", "zstd", "gzip", "lz4", "uncompressed")
                .orElse("snappy");
        this.codec =
                name.equals("lz4") ? CompressionCodec.LZ4_RAW : CompressionCodec.valueOf(name.toUpperCase(Locale.ROOT));
        this.rowsPerPiece = options.count(ROW_GROUP_SIZE, 1).orElse(DEFAULT_ROW_GROUP_ROWS);
        this.fields = fields;
        this.memory = account.reserve("writing \"" + path + "\"");
        this.output = store.create(path);
    }

    @Override
    public int rowsPerPiece() {
        return rowsPerPiece;
    }

    @Override
    public Piece encode(List<Batch> batches) {
        Piece piece = new Piece();
        piece.metadata.setNum_rows(batches.stream().mapToLong(Batch::size).sum());
        for (int column = 0; column < fields.size() && piece.metadata.getNum_rows() > 0; column++) {
            ChunkEncoder encoder = new ChunkEncoder(fields.get(column), codec);
            for (Batch batch : batches) {
                encoder.add(batch.column(column));
            }
            int before = piece.bytes.size();
            ColumnMetaData chunk = encoder.finish(piece.bytes);
            memory.grow(piece.bytes.size() - before);
            piece.metadata.addToColumns(new ColumnChunk(0).setMeta_data(chunk));
            piece.metadata.setTotal_byte_size(piece.metadata.getTotal_byte_size() + chunk.getTotal_uncompressed_size());
        }
        return piece;
    }

    @Override
    public void append(Piece piece) {
        if (piece.metadata.getNum_rows() == 0) {
            return;
        }
        startFile();
        for (ColumnChunk column : piece.metadata.getColumns()) {
            ColumnMetaData chunk = column.getMeta_data();
            chunk.setData_page_offset(position + chunk.getData_page_offset());
            if (chunk.isSetDictionary_page_offset()) {
                chunk.setDictionary_page_offset(position + chunk.getDictionary_page_offset());
            }
        }
        rowGroups.add(piece.metadata.setFile_offset(position).setTotal_compressed_size(piece.bytes.size()));
        write(piece.bytes.array(), piece.bytes.size());
        memory.shrink(piece.bytes.size());
    }

    @Override
    public void commit() {
        startFile();
        List<SchemaElement> schema =
                new ArrayList<>(List.of(new SchemaElement("schema").setNum_children(fields.size())));
        fields.forEach(field -> schema.add(PlainEncoder.schemaOf(field)));
        long rowCount = rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum();
        FileMetaData metadata = new FileMetaData(1, schema, rowCount, rowGroups)
                .setCreated_by("Tenon")
                .setColumn_orders(Collections.nCopies(fields.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        ByteSink footer = new ByteSink();
        Thrift.write(metadata, footer);
        footer.writeLittleEndian(footer.size(), Integer.BYTES);
        footer.write(MAGIC, 0, MAGIC.length);
        write(footer.array(), footer.size());
        output.commit();
    }

    @Override
    public void close() {
        memory.close();
        output.close();
    }

    private void startFile() {
        if (position == 0) {
            write(MAGIC, MAGIC.length);
        }
    }

    private void write(byte[] bytes, int length) {
        output.write(bytes, 0, length);
        position += length;
    }
}
