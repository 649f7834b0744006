package dev.tenon.format.parquet;

import dev.tenon.format.common.ByteSink;
import dev.tenon.type.Field;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Encodes one column chunk as version 1 data pages. Either all of its pages are dictionary-encoded, or none is. Each starts a row. */
final class ChunkEncoder {
    private final Shredder.Leaf leaf;
    private final Field field;
    private final PageFormat format;
    private final ByteSink target;
    private final PlainEncoder encoder;

    private final @Nullable DeltaEncoder deltas;
    private final Set<Encoding> encodings = EnumSet.of(Encoding.PLAIN, Encoding.RLE);
    private final Scratch scratch = new Scratch();
    private final ByteSink body = new ByteSink();
    private final ByteSink part = new ByteSink();
    private final List<Integer> offsets = new ArrayList<>();
    private final List<Integer> firstRows = new ArrayList<>();
    private final List<Integer> checksums = new ArrayList<>();
    private long bytesSaved;
    private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
    private @Nullable Compressor compressor;

    /** The chunk's metadata and page directory. Their offsets are relative to the start of the target. */
    record Encoded(ColumnMetaData metadata, PageDirectory pages) {}

    ChunkEncoder(Shredder.Leaf leaf, PageFormat format, ByteSink target) {
        this.leaf = leaf;
        this.field = leaf.field();
        this.format = format;
        this.target = target;
        this.encoder = new PlainEncoder(field);

        this.deltas = format.deltaEncodes() && encoder.physical().isInteger() ? new DeltaEncoder() : null;
    }

    private void compressBy(CompressionCodec chosen) {
        codec = chosen;
        compressor = switch (chosen) {
            case SNAPPY -> new SnappyCompressor();
            case ZSTD -> new ZstdCompressor();
            case LZ4_RAW -> new Lz4Compressor();
            default -> null;
        };
    }

    /** Appends the chunk, which has at least one row, to the target. Called once. */
    Encoded encode() {
        Vector column = leaf.values();
        Vector values = encoder.narrowed(withoutNulls(column));
        ChunkDictionary dictionary = encoder.physical() == PhysicalType.BOOLEAN
                ? null
                : ChunkDictionary.of(values, encoder.width(), format.maxDictionaryBytes())
                        .orElse(null);
        if (!format.deltaEncodes() || (dictionary == null && deltas == null)) {
            compressBy(format.codec());
        }
        ColumnMetaData metadata = new ColumnMetaData();
        int start = target.size();
        if (dictionary != null) {
            metadata.setDictionary_page_offset(start);
            writeDictionary(dictionary.entries());
        } else {
            checksums.add(0);
        }
        metadata.setData_page_offset(target.size());
        writeDataPages(
                column,
                dictionary == null && values instanceof DictionaryVector
                        ? BytesVector.of(values, Scratch.HEAP)
                        : values,
                dictionary);

        metadata.setType(encoder.physical().toThrift())
                .setEncodings(List.copyOf(encodings))
                .setPath_in_schema(leaf.path())
                .setCodec(codec)
                .setNum_values(column.size())
                .setTotal_compressed_size(target.size() - start)
                .setTotal_uncompressed_size(target.size() - start + bytesSaved)
                .setStatistics(StatisticsEncoder.of(
                        field.type(),
                        dictionary == null ? values : dictionary.entries(),
                        column.size() - values.size(),
                        encoder));
        return new Encoded(
                metadata,
                new PageDirectory(
                        offsets.stream().mapToLong(Integer::longValue).toArray(), ints(firstRows), ints(checksums)));
    }

    private static Vector withoutNulls(Vector column) {
        boolean[] nulls = column.nulls();
        if (nulls == null) {
            return column;
        }
        int[] rows = Rows.range(0, column.size(), Scratch.HEAP);
        return column.gather(rows, Rows.keep(nulls, false, rows, column.size(), rows), Scratch.HEAP);
    }

    private void writeDictionary(Vector entries) {
        encoder.encode(entries, 0, entries.size(), body);
        writePage(new PageHeader()
                .setType(PageType.DICTIONARY_PAGE)
                .setDictionary_page_header(new DictionaryPageHeader(entries.size(), Encoding.PLAIN)));
    }

    private void writeDataPages(Vector column, Vector values, @Nullable ChunkDictionary dictionary) {
        int firstValue = 0;
        int first = 0;
        int row = 0;
        while (first < column.size()) {
            scratch.reset();
            offsets.add(target.size());
            firstRows.add(row);
            // A page starts at each multiple of maxRows, even if earlier pages were cut short by their size.
            int end = (int) Math.min(column.size(), (first / format.maxRows() + 1L) * format.maxRows());
            if (dictionary == null && values instanceof BytesVector strings) {
                end = endByBytes(column, first, end, strings, firstValue);
            }
            int[] repetitions = leaf.repetitions();
            while (repetitions != null && end < column.size() && repetitions[end] != 0) {
                end++;
            }
            row += repetitions == null
                    ? end - first
                    : (int) Arrays.stream(repetitions, first, end)
                            .filter(level -> level == 0)
                            .count();
            int endValue = firstValue + writeLevels(column, first, end);
            Encoding encoding = dictionary == null
                    ? writeValues(values, firstValue, endValue)
                    : writeIds(dictionary, firstValue, endValue);
            encodings.add(encoding);
            writePage(new PageHeader()
                    .setType(PageType.DATA_PAGE)
                    .setData_page_header(new DataPageHeader(end - first, encoding, Encoding.RLE, Encoding.RLE)));
            first = end;
            firstValue = endValue;
        }
        offsets.add(target.size());
        firstRows.add(row);
    }

    private int endByBytes(Vector column, int first, int end, BytesVector strings, int firstValue) {
        long bytes = 0;
        int value = firstValue;
        int row = first;
        for (; row < end && bytes < format.maxBytes(); row++) {
            bytes += column.isNull(row) ? 0 : Integer.BYTES + strings.length(value++);
        }
        return row;
    }

    /** Returns how many of the rows have a value. */
    private int writeLevels(Vector column, int first, int end) {
        int count = end - first;
        int[] levels = scratch.ints(count);
        Arrays.fill(levels, 0, count, 1);
        int present = count;
        boolean[] nulls = column.nulls();
        for (int row = 0; nulls != null && row < count; row++) {
            levels[row] = nulls[first + row] ? 0 : 1;
            present -= 1 - levels[row];
        }
        int[] repetitions = leaf.repetitions();
        int[] definitions = leaf.definitions();
        if (repetitions != null) {
            writeLevels(Arrays.copyOfRange(repetitions, first, end), count, leaf.maxRepetition());
        }
        writeLevels(
                definitions == null ? levels : Arrays.copyOfRange(definitions, first, end),
                count,
                leaf.maxDefinition());
        return present;
    }

    private void writeLevels(int[] levels, int count, int maxLevel) {
        part.resize(0);
        HybridEncoder.encode(levels, count, PageLevels.width(maxLevel), part);
        body.writeLittleEndian(part.size(), Integer.BYTES);
        body.write(part);
    }

    private Encoding writeIds(ChunkDictionary dictionary, int from, int to) {
        int width = Integer.SIZE
                - Integer.numberOfLeadingZeros(Math.max(1, dictionary.entries().size() - 1));
        int[] ids = scratch.ints(to - from);
        System.arraycopy(dictionary.ids(), from, ids, 0, to - from);
        body.write(width);
        HybridEncoder.encode(ids, to - from, width, body);
        return Encoding.RLE_DICTIONARY;
    }

    private Encoding writeValues(Vector values, int from, int to) {
        if (deltas != null && deltas.encode(((LongVector) values).values(), from, to, encoder.width(), body)) {
            return Encoding.DELTA_BINARY_PACKED;
        } else if (encoder.physical() != PhysicalType.BOOLEAN) {
            encoder.encode(values, from, to, body);
            return Encoding.PLAIN;
        }
        byte[] bits = new byte[(to - from + 7) / Byte.SIZE];
        long[] truths = ((LongVector) values).values();
        for (int i = 0; i < to - from; i++) {
            bits[i >>> 3] |= (byte) (truths[from + i] << (i & 7));
        }
        body.write(bits, 0, bits.length);
        return Encoding.PLAIN;
    }

    /** Writes the body as a page, and empties it. */
    private void writePage(PageHeader header) {
        ByteSink stored = compressed();
        CRC32 standard = new CRC32();
        standard.update(stored.array(), 0, stored.size());
        int start = target.size();
        Thrift.write(
                header.setUncompressed_page_size(body.size())
                        .setCompressed_page_size(stored.size())
                        .setCrc((int) standard.getValue()),
                target);
        target.write(stored);
        checksums.add(PageDirectory.checksum(target.array(), start, target.size()));
        bytesSaved += body.size() - stored.size();
        body.resize(0);
    }

    private ByteSink compressed() {
        if (compressor == null) {
            return codec == CompressionCodec.GZIP ? body.gzipped() : body;
        }
        part.resize(0);
        int room = compressor.maxCompressedLength(body.size());
        part.resize(compressor.compress(body.array(), 0, body.size(), part.makeRoom(room), 0, room));
        return part;
    }

    private static int[] ints(List<Integer> numbers) {
        return numbers.stream().mapToInt(Integer::intValue).toArray();
    }
}
