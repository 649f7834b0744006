package dev.tenon.format.parquet;

import dev.tenon.format.common.ByteSink;
import dev.tenon.type.Field;
import dev.tenon.vector.BytesInterner;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/**
 * Encodes one column of one row group as pages of version 1.
 *
 * <p>Values are first written PLAIN. When a page is full they are replaced by ids into a dictionary, for as long as that
 * stays small; the pages after that remain PLAIN.
 */
final class ChunkEncoder {
    /** A reader holds one page of each column, so a page should fit in its cache. */
    private static final int PAGE_BYTES = 1 << 20;

    private static final int MAX_PAGE_ROWS = 1 << 17;
    private static final int MAX_DICTIONARY_BYTES = 1 << 20;

    /** With fewer uses per entry, looking values up costs the reader more than the smaller file saves. */
    private static final int MIN_USES_PER_ENTRY = 5;

    private final Field field;
    private final CompressionCodec codec;
    private final PlainEncoder encoder;
    private final Extremes extremes;
    private final Scratch scratch = new Scratch();
    private final ByteSink plain = new ByteSink();
    private final ByteSink dataPages = new ByteSink();
    private final Set<Encoding> encodings = EnumSet.of(Encoding.PLAIN, Encoding.RLE);

    private final BytesInterner dictionary = new BytesInterner();
    private boolean dictionaryIsOpen;

    /** The entries that written pages use; a page that gave up on the dictionary may have added more. */
    private int usedEntries;

    private int[] levels = {};
    private int pageRows;
    private int pageValues;
    private long rowCount;
    private long valueCount;
    private long bytesSaved;

    ChunkEncoder(Field field, CompressionCodec codec) {
        this.field = field;
        this.codec = codec;
        this.encoder = new PlainEncoder(field);
        this.extremes = new Extremes(encoder, field.type());
        this.dictionaryIsOpen = encoder.physical() != Physical.BOOLEAN;
    }

    void add(Vector vector) {
        scratch.reset();
        int size = vector.size();
        if (pageRows + size > levels.length) {
            levels = Arrays.copyOf(levels, Capacity.grown(levels.length, (long) pageRows + size));
        }
        Vector values = vector;
        boolean[] nulls = vector.nulls();
        for (int row = 0; row < size; row++) {
            levels[pageRows + row] = nulls != null && nulls[row] ? 0 : 1;
        }
        if (nulls != null) {
            int[] present = scratch.ints(size);
            values = vector.gather(present, Rows.keep(nulls, false, Rows.ascending(size), size, present), scratch);
        }
        encoder.encode(values, plain, scratch);
        pageRows += size;
        pageValues += values.size();
        if (plain.size() >= PAGE_BYTES || pageRows >= MAX_PAGE_ROWS) {
            finishPage();
        }
    }

    /** Appends the chunk. The offsets in the result count from the start of {@code target}. */
    ColumnMetaData finish(ByteSink target) {
        if (pageRows > 0) {
            finishPage();
        }
        ColumnMetaData metadata = new ColumnMetaData();
        int start = target.size();
        if (usedEntries > 0) {
            // Entries were interned with their lengths, so end to end they are a PLAIN page.
            BytesVector entries = dictionary.snapshot();
            plain.write(entries.data(), 0, entries.ends()[usedEntries - 1]);
            PageHeader header = new PageHeader()
                    .setType(PageType.DICTIONARY_PAGE)
                    .setDictionary_page_header(new DictionaryPageHeader(usedEntries, Encoding.PLAIN));
            writePage(header, plain, target);
            metadata.setDictionary_page_offset(start);
        }
        metadata.setData_page_offset(target.size());
        target.write(dataPages);
        return metadata.setType(encoder.physical().toThrift())
                .setEncodings(List.copyOf(encodings))
                .setPath_in_schema(List.of(field.name()))
                .setCodec(codec)
                .setNum_values(rowCount)
                .setTotal_compressed_size(target.size() - start)
                .setTotal_uncompressed_size(target.size() - start + bytesSaved)
                .setStatistics(extremes.toStatistics(rowCount - valueCount));
    }

    private void finishPage() {
        rowCount += pageRows;
        valueCount += pageValues;
        extremes.add(plain.array(), plain.size());
        ByteSink encodedLevels = new ByteSink();
        HybridEncoder.encode(levels, pageRows, 1, encodedLevels);
        ByteSink body = new ByteSink();
        body.writeLittleEndian(encodedLevels.size(), Integer.BYTES);
        body.write(encodedLevels);
        Encoding encoding = writeValues(body);
        encodings.add(encoding);
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(pageRows, encoding, Encoding.RLE, Encoding.RLE));
        writePage(header, body, dataPages);
        plain.resize(0);
        pageRows = 0;
        pageValues = 0;
    }

    private Encoding writeValues(ByteSink body) {
        int[] ids = scratch.ints(pageValues);
        if (pageValues > 0 && dictionaryIsOpen) {
            dictionaryIsOpen = intern(ids);
            if (dictionaryIsOpen) {
                usedEntries = dictionary.size();
                int width = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, usedEntries - 1));
                body.write(width);
                HybridEncoder.encode(ids, pageValues, width, body);
                return Encoding.RLE_DICTIONARY;
            }
        }
        if (encoder.physical() == Physical.BOOLEAN) {
            byte[] bits = new byte[(pageValues + 7) / Byte.SIZE];
            for (int i = 0; i < pageValues; i++) {
                bits[i >>> 3] |= (byte) (plain.array()[i] << (i & 7));
            }
            body.write(bits, 0, bits.length);
        } else {
            body.write(plain);
        }
        return Encoding.PLAIN;
    }

    /** Numbers the page's values, unless that makes the dictionary too large. */
    private boolean intern(int[] ids) {
        byte[] bytes = plain.array();
        int start = 0;
        for (int i = 0; i < pageValues; i++) {
            int end = encoder.endOf(bytes, start);
            ids[i] = dictionary.intern(bytes, start, end);
            if ((long) ids[i] * MIN_USES_PER_ENTRY > valueCount) {
                return false;
            }
            start = end;
        }
        return dictionary.snapshot().ends()[dictionary.size() - 1] <= MAX_DICTIONARY_BYTES;
    }

    private void writePage(PageHeader header, ByteSink body, ByteSink target) {
        ByteSink stored = switch (codec) {
            case SNAPPY -> compress(new SnappyCompressor(), body);
            case ZSTD -> compress(new ZstdCompressor(), body);
            case LZ4_RAW -> compress(new Lz4Compressor(), body);
            case GZIP -> body.gzipped();
            default -> body;
        };
        Thrift.write(header.setUncompressed_page_size(body.size()).setCompressed_page_size(stored.size()), target);
        target.write(stored);
        bytesSaved += body.size() - stored.size();
    }

    private static ByteSink compress(Compressor compressor, ByteSink body) {
        ByteSink compressed = new ByteSink();
        int room = compressor.maxCompressedLength(body.size());
        compressed.resize(compressor.compress(body.array(), 0, body.size(), compressed.makeRoom(room), 0, room));
        return compressed;
    }
}
