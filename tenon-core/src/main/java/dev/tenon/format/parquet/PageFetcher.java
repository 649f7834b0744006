package dev.tenon.format.parquet;

import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.memory.Reservation;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Brings pages from one file into memory. The columns of a reader share it, and so its buffer of compressed bytes. */
final class PageFetcher implements AutoCloseable {
    /** Enough for a page header, unless it has statistics of long strings. */
    private static final int HEADER_READ_BYTES = 512;

    private final FileRef file;
    private final ReservedBuffer compressed;
    private final Decompression decompression = new Decompression();
    private @Nullable InputFile input;

    PageFetcher(FileRef file, Reservation memory) {
        this.file = file;
        this.compressed = new ReservedBuffer(memory);
    }

    /** A page whose header has been read, and whose other bytes start at {@code offset}. */
    record Page(PageHeader header, long offset) {
        long end() {
            return offset + header.getCompressed_page_size();
        }
    }

    Page pageAt(Chunk chunk, long position) {
        MalformedException.check(position < chunk.end(), "it has fewer values than its row group has rows");
        int limit = (int) Math.min(Integer.MAX_VALUE, chunk.end() - position);
        InputStream rest = input().stream(position, position + limit);
        BufferedInputStream buffered = new BufferedInputStream(rest, HEADER_READ_BYTES);
        PageHeader header = Thrift.read(new PageHeader(), buffered, limit, "a page header");
        Page page;
        try {
            page = new Page(header, position + limit - buffered.available());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
    Cursor load(Chunk chunk, Page page, ReservedBuffer target) {
        PageHeader header = page.header();
        int size = header.getUncompressed_page_size();
        int stored = header.getCompressed_page_size();
        int plainBytes = chunk.codec() == CompressionCodec.UNCOMPRESSED ? size : uncompressedPrefix(header);
        MalformedException.check(
                plainBytes >= 0 && plainBytes <= Math.min(size, stored), "a page's levels are too long");
        byte[] bytes = target.atLeast(size);
        input().read(page.offset(), bytes, 0, plainBytes);
        CRC32 checksum = new CRC32();
        checksum.update(bytes, 0, header.isSetCrc() ? plainBytes : 0);
        if (plainBytes < stored) {
            int length = stored - plainBytes;
            byte[] source = compressed.atLeast(length);
            input().read(page.offset() + plainBytes, source, 0, length);
            checksum.update(source, 0, header.isSetCrc() ? length : 0);
            if (plainBytes < size) {
                decompression.decompress(chunk.codec(), source, length, bytes, plainBytes, size - plainBytes);
            }
        }
        MalformedException.check(plainBytes < stored || plainBytes == size, "a page has no values");
        MalformedException.check(
                !header.isSetCrc() || header.getCrc() == (int) checksum.getValue(), "a page fails its checksum");
        return new Cursor(bytes, 0, size);
    }

    /** A page's header, and its other bytes decompressed. */
    record Loaded(PageHeader header, Cursor bytes) {}

    /** Takes a page of version 1, whose place and checksum a {@link PageDirectory} gives, with one read. */
    Loaded loadKnown(Chunk chunk, long start, long end, int checksum, ReservedBuffer target) {
        int length = (int) (end - start);
        boolean plain = chunk.codec() == CompressionCodec.UNCOMPRESSED;
        byte[] stored = (plain ? target : compressed).atLeast(length);
        input().read(start, stored, 0, length);
        MalformedException.check(PageDirectory.checksum(stored, 0, length) == checksum, "a page fails its checksum");
        PageHeader header =
                Thrift.read(new PageHeader(), new ByteArrayInputStream(stored, 0, length), length, "a page header");
        int bodyLength = header.getCompressed_page_size();
        if (plain) {
            return new Loaded(header, new Cursor(stored, length - bodyLength, length));
        }
        int size = header.getUncompressed_page_size();
        byte[] bytes = target.atLeast(size);
        System.arraycopy(stored, length - bodyLength, stored, 0, bodyLength);
        decompression.decompress(chunk.codec(), stored, bodyLength, bytes, 0, size);
        return new Loaded(header, new Cursor(bytes, 0, size));
    }

    @Override
    public void close() {
        compressed.close();
        if (input != null) {
            input.close();
            input = null;
        }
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

    private InputFile input() {
        if (input == null) {
            input = file.open();
        }
        return input;
    }
}
