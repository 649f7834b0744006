package dev.tenon.format.parquet;

import dev.tenon.error.TenonException;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.memory.CacheEntry;
import dev.tenon.memory.MemoryCache;
import dev.tenon.vector.Bytes;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Parses a {@link Footer} as a stream, one row group at a time. The generated parser would hold the metadata of all row
 * groups at once, which takes about ten times their size in the file.
 */
final class FooterReader {
    private static final String ENCRYPTED_MAGIC = "PARE";
    private static final int READ_BYTES = 64 * 1024;

    /** Row groups within the first so many bytes of the metadata are cached at once; later ones are parsed again on first use. */
    private static final int EAGER_BYTES = 1 << 20;

    /** Thrift's codes for the types of fields. The shaded library leaves out the class that names them. */
    private static final byte STOP = 0;

    private static final byte STRING = 11;
    private static final byte LIST = 15;

    private final long start;
    private final long end;
    private final InputStream stream;

    /** All of the footer but its row groups. */
    private final FileMetaData metadata = new FileMetaData();

    private final List<ParsedRowGroup> rowGroups = new ArrayList<>();
    private boolean hasRowGroups;

    private record ParsedRowGroup(
            long rowCount, long start, long end, @Nullable RowGroup metadata) {}

    private FooterReader(InputFile input, long start, long end) {
        this.start = start;
        this.end = end;
        this.stream = buffered(input, start, end);
    }

    static Footer read(FileRef file, MemoryCache cache) {
        return reading(file, input -> parse(file, input).footer(cache));
    }

    /** The program that wrote the file, as its footer names it; empty if it names none. */
    static String createdBy(FileRef file) {
        return reading(
                file, input -> Objects.toString(parse(file, input).metadata.getCreated_by(), ""));
    }

    static List<ColumnChunkInfo> readChunks(FileRef file, ParquetSchema schema, Footer.RowGroupEntry entry) {
        return reading(file, input -> {
            InputStream bytes = buffered(input, entry.start(), entry.end());
            return schema.chunks(
                    Thrift.read(new RowGroup(), bytes, entry.end() - entry.start(), "its footer"), entry.dataEnd());
        });
    }

    private static <T> T reading(FileRef file, Function<InputFile, T> reader) {
        try (InputFile input = file.open()) {
            return reader.apply(input);
        } catch (MalformedException e) {
            throw Footer.damaged(file, String.valueOf(e.getMessage()), e);
        }
    }

    private static InputStream buffered(InputFile input, long start, long end) {
        return new BufferedInputStream(input.stream(start, end), (int) Math.min(READ_BYTES, end - start));
    }

    private static FooterReader parse(FileRef file, InputFile input) {
        MalformedException.check(file.size() >= Footer.MAGIC.length() + Footer.TAIL_BYTES, "it is too short");
        long end = file.size() - Footer.TAIL_BYTES;
        byte[] tail = new byte[Footer.TAIL_BYTES];
        input.read(end, tail, 0, tail.length);
        String magic = new String(tail, Integer.BYTES, Footer.MAGIC.length(), StandardCharsets.ISO_8859_1);
        if (magic.equals(ENCRYPTED_MAGIC)) {
            throw TenonException.unsupported("The encryption of \"" + file.path() + "\"");
        }
        MalformedException.check(
                magic.equals(Footer.MAGIC), "it has no footer, so it is cut short or of another format");
        int length = Bytes.getInt(tail, 0);
        MalformedException.check(
                length > 0 && length <= end - Footer.MAGIC.length(), "its footer has an impossible length");
        FooterReader reader = new FooterReader(input, end - length, end);
        try {
            // As in Thrift.read, no list or string may be longer than the footer.
            reader.readFields(new TCompactProtocol(new TIOStreamTransport(reader.stream), length, length));
        } catch (TenonException e) {
            throw e;
        } catch (TException | IOException | RuntimeException | StackOverflowError e) {
            throw new MalformedException("its footer cannot be read", e);
        }
        MalformedException.check(reader.metadata.isSetSchema() && reader.hasRowGroups, "its footer cannot be read");
        return reader;
    }

    private void readFields(TProtocol protocol) throws TException, IOException {
        protocol.readStructBegin();
        for (TField field = protocol.readFieldBegin(); field.type != STOP; field = protocol.readFieldBegin()) {
            FileMetaData._Fields name = FileMetaData._Fields.findByThriftId(field.id);
            boolean isList = field.type == LIST;
            if (name == FileMetaData._Fields.SCHEMA && isList) {
                metadata.setSchema(readList(protocol, SchemaElement::new));
            } else if (name == FileMetaData._Fields.KEY_VALUE_METADATA && isList) {
                metadata.setKey_value_metadata(readList(protocol, KeyValue::new));
            } else if (name == FileMetaData._Fields.COLUMN_ORDERS && isList) {
                metadata.setColumn_orders(readList(protocol, ColumnOrder::new));
            } else if (name == FileMetaData._Fields.CREATED_BY && field.type == STRING) {
                metadata.setCreated_by(protocol.readString());
            } else if (name == FileMetaData._Fields.ROW_GROUPS && isList) {
                readRowGroups(protocol);
            } else {
                TProtocolUtil.skip(protocol, field.type);
            }
        }
    }

    private static <T extends TBase<?, ?>> List<T> readList(TProtocol protocol, Supplier<T> factory) throws TException {
        List<T> elements = new ArrayList<>();
        for (int left = protocol.readListBegin().size; left > 0; left--) {
            T element = factory.get();
            element.read(protocol);
            elements.add(element);
        }
        return elements;
    }

    private void readRowGroups(TProtocol protocol) throws TException, IOException {
        hasRowGroups = true;
        for (int left = protocol.readListBegin().size; left > 0; left--) {
            long from = end - stream.available();
            RowGroup group = new RowGroup();
            group.read(protocol);
            long to = end - stream.available();
            rowGroups.add(new ParsedRowGroup(group.getNum_rows(), from, to, from - start < EAGER_BYTES ? group : null));
        }
    }

    private Footer footer(MemoryCache cache) {
        ParquetSchema schema = ParquetSchema.of(metadata);
        List<Footer.RowGroupEntry> entries = new ArrayList<>();
        for (ParsedRowGroup group : rowGroups) {
            MalformedException.check(group.rowCount() >= 0, "a row group has a negative number of rows");
            if (group.rowCount() > 0) {
                CacheEntry<List<ColumnChunkInfo>> entry = cache.newPerFileEntry();
                if (group.metadata() != null) {
                    List<ColumnChunkInfo> chunks = schema.chunks(group.metadata(), start);
                    entry.put(chunks, ColumnChunkInfo.retainedBytes(chunks));
                }
                entries.add(new Footer.RowGroupEntry(group.rowCount(), group.start(), group.end(), start, entry));
            }
        }
        return new Footer(schema, List.copyOf(entries));
    }
}
