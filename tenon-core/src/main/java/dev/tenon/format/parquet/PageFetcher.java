package dev.tenon.format.parquet;

import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.io.FileRef;
import dev.tenon.memory.Reservation;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/**
 * Reads and decompresses the pages of one file. The columns of a reader share it, and its buffer for compressed bytes.
 */
final class PageFetcher implements AutoCloseable {
    /** A chunk of up to this size is read at once, which spares a call to the system for each header and page. */
    private static final int MAX_READ_AHEAD_BYTES = 512 << 10;

    /** Each thread of each scan has a buffer, which cannot spill. So reading ahead takes only this part of the memory limit. */
    private static final int READ_AHEAD_DIVISOR = 256;

    private static final int CHECKSUM_READ_BYTES = 256 << 10;

    private final ReadAheadFile input;
    private final long maxReadAhead;
    private final Decompression decompression = new Decompression();

    PageFetcher(FileRef file, Reservation memory) {
        this.input = new ReadAheadFile(file, memory);
        this.maxReadAhead = Math.min(MAX_READ_AHEAD_BYTES, memory.limit() / READ_AHEAD_DIVISOR);
    }

    /** A page whose header has been read, and whose other bytes start at {@code offset}. */
    record Page(PageHeader header, long offset) {
        long end() {
            return offset + header.getCompressed_page_size();
        }
    }

    Page pageAt(ColumnChunkInfo chunk, long position) {
        MalformedException.check(position < chunk.end(), "it has fewer values than its row group has rows");
        if (position == chunk.start() && chunk.end() - position <= maxReadAhead) {
            input.buffered(position, (int) (chunk.end() - position));
        }
        Thrift.Read<PageHeader> read =
                Thrift.readAt(new PageHeader(), input, position, chunk.end() - position, "a page header");
        PageHeader header = read.structure();
        Page page = new Page(header, read.end());
        int size = header.getUncompressed_page_size();
        MalformedException.check(
                header.getCompressed_page_size() >= 0
                        && page.end() <= chunk.end()
                        && size >= 0
                        && size <= Decompression.maxExpansion(chunk.codec(), header.getCompressed_page_size()),
                "a page header gives an impossible size");
        return page;
    }

    /** The page's bytes, decompressed into {@code target}. */
    Cursor load(ColumnChunkInfo chunk, Page page, ReservedBuffer target) {
        PageHeader header = page.header();
        int size = header.getUncompressed_page_size();
        int stored = header.getCompressed_page_size();
        int plainBytes = plainBytes(chunk, header);
        byte[] bytes = target.atLeast(size);
        input.read(page.offset(), bytes, 0, plainBytes);
        CRC32 checksum = new CRC32();
        checksum.update(bytes, 0, header.isSetCrc() ? plainBytes : 0);
        if (plainBytes < stored) {
            Cursor source = input.buffered(page.offset() + plainBytes, stored - plainBytes);
            checksum.update(source.data(), source.position(), header.isSetCrc() ? source.remaining() : 0);
            if (plainBytes < size) {
                decompression.decompress(chunk, source, bytes, plainBytes, size - plainBytes);
            }
        }
        MalformedException.check(plainBytes < stored || plainBytes == size, "a page has no values");
        MalformedException.check(
                !header.isSetCrc() || header.getCrc() == (int) checksum.getValue(), "a page fails its checksum");
        return new Cursor(bytes, 0, size);
    }

    /** The page's decompressed bytes as a stream, for a page that is too large to {@link #load}. */
    PageStream stream(ColumnChunkInfo chunk, Page page) {
        long compressedStart = page.offset() + plainBytes(chunk, page.header());
        InputStream bytes = input.stream(page.offset(), compressedStart);
        if (compressedStart < page.end()) {
            bytes = new SequenceInputStream(
                    bytes, Decompression.stream(chunk.codec(), input.stream(compressedStart, page.end())));
        }
        return new PageStream(bytes, page.header().getUncompressed_page_size());
    }

    /** Verifies the checksum of a page that will be streamed, before any of its values is used. */
    void verify(Page page) {
        if (page.header().isSetCrc()) {
            CRC32 checksum = new CRC32();
            for (long position = page.offset(); position < page.end(); position += CHECKSUM_READ_BYTES) {
                int length = (int) Math.min(CHECKSUM_READ_BYTES, page.end() - position);
                Cursor block = input.buffered(position, length);
                checksum.update(block.data(), block.position(), length);
            }
            MalformedException.check(page.header().getCrc() == (int) checksum.getValue(), "a page fails its checksum");
        }
    }

    /** A page's header, and its other bytes decompressed. */
    record Loaded(PageHeader header, Cursor bytes) {}

    /** Loads a version 1 page with a single read, given its location and checksum from a {@link PageDirectory}. */
    Loaded loadKnown(ColumnChunkInfo chunk, long start, long end, int checksum, ReservedBuffer target) {
        int length = (int) (end - start);
        boolean plain = chunk.codec() == CompressionCodec.UNCOMPRESSED;
        Cursor stored = plain ? new Cursor(target.atLeast(length), 0, length) : input.buffered(start, length);
        if (plain) {
            input.read(start, stored.data(), 0, length);
        }
        int first = stored.position();
        MalformedException.check(
                PageDirectory.checksum(stored.data(), first, first + length) == checksum, "a page fails its checksum");
        PageHeader header = ownHeader(stored);
        Cursor body = new Cursor(stored.data(), first + length - header.getCompressed_page_size(), first + length);
        if (plain) {
            return new Loaded(header, body);
        }
        int size = header.getUncompressed_page_size();
        byte[] bytes = target.atLeast(size);
        decompression.decompress(chunk, body, bytes, 0, size);
        return new Loaded(header, new Cursor(bytes, 0, size));
    }

    @Override
    public void close() {
        input.close();
    }

    /** Reads a header as {@link ChunkEncoder} writes it, in a tenth of Thrift's time. Each field is a byte that names it, and a number. */
    private static PageHeader ownHeader(Cursor bytes) {
        PageHeader header =
                new PageHeader(PageType.findByValue(field(bytes)), field(bytes), field(bytes)).setCrc(field(bytes));
        bytes.readByte();
        int valueCount = field(bytes);
        Encoding encoding = Encoding.findByValue(field(bytes));
        return header.getType() == PageType.DICTIONARY_PAGE
                ? header.setDictionary_page_header(new DictionaryPageHeader(valueCount, encoding))
                : header.setData_page_header(new DataPageHeader(valueCount, encoding, Encoding.RLE, Encoding.RLE));
    }

    private static int field(Cursor bytes) {
        bytes.readByte();
        return (int) bytes.readZigzag();
    }

    /** How many bytes at the start of a page are not compressed. */
    private static int plainBytes(ColumnChunkInfo chunk, PageHeader header) {
        int size = header.getUncompressed_page_size();
        int plainBytes = chunk.codec() == CompressionCodec.UNCOMPRESSED ? size : uncompressedPrefix(header);
        MalformedException.check(
                plainBytes >= 0 && plainBytes <= Math.min(size, header.getCompressed_page_size()),
                "a page's levels are too long");
        return plainBytes;
    }

    /** A page of version 2 never compresses its levels, and may leave its values uncompressed too. */
    private static int uncompressedPrefix(PageHeader header) {
        if (header.getType() != PageType.DATA_PAGE_V2) {
            return 0;
        }
        DataPageHeaderV2 page = header.getData_page_header_v2();
        return page.isIs_compressed()
                ? page.getRepetition_levels_byte_length() + page.getDefinition_levels_byte_length()
                : header.getUncompressed_page_size();
    }
}
