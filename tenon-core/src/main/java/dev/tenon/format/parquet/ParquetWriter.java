package dev.tenon.format.parquet;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.parquet.format.CompressionCodec;

/** The writer of COPY TO for Parquet. Each piece that it is given becomes one row group. */
public final class ParquetWriter implements TableWriter<EncodedRowGroup> {
    private static final String COMPRESSION = "compression";
    private static final String ROW_GROUP_SIZE = "row_group_size";

    private final List<Field> fields;
    private final PageFormat format;
    private final int rowsPerPiece;
    private final Reservation memory;
    private final ParquetOutput output;

    public ParquetWriter(
            FileStore store, String path, Map<String, String> given, List<Field> fields, MemoryAccount account) {
        FormatOptions options = new FormatOptions("COPY to Parquet", given, List.of(COMPRESSION, ROW_GROUP_SIZE));
        String codec = options.choice(COMPRESSION, "snappy", "zstd", "gzip", "lz4", "uncompressed")
                .orElse("snappy");
        this.format = PageFormat.large(
                codec.equals("lz4")
                        ? CompressionCodec.LZ4_RAW
                        : CompressionCodec.valueOf(codec.toUpperCase(Locale.ROOT)));
        this.rowsPerPiece = options.count(ROW_GROUP_SIZE, 1).orElse(EncodedRowGroup.DEFAULT_ROWS);
        this.fields = fields;
        this.memory = account.reserve("writing \"" + path + "\"");
        this.output = new ParquetOutput(store.create(path), fields, List.of(), format);
    }

    @Override
    public int preferredRows() {
        return rowsPerPiece;
    }

    @Override
    public EncodedRowGroup encode(List<Batch> batches) {
        EncodedRowGroup group = new EncodedRowGroup(fields, batches, List.of(), format);
        memory.grow(group.byteCount());
        return group;
    }

    @Override
    public void append(EncodedRowGroup group) {
        long before = output.retainedBytes();
        output.append(group);
        memory.grow(output.retainedBytes() - before - group.byteCount());
    }

    @Override
    public void commit() {
        output.finish();
        memory.shrink(output.retainedBytes());
    }

    @Override
    public void close() {
        memory.close();
        output.close();
    }
}
