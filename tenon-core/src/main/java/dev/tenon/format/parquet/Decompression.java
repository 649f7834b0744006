package dev.tenon.format.parquet;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** Decompresses pages by any of Parquet's codecs but LZO. One thread uses an instance. */
final class Decompression {
    /** Hadoop frames each LZ4 block with its two sizes. */
    private static final int HADOOP_HEADER_BYTES = 8;

    private static final int STREAM_READ_BYTES = 32 << 10;

    private @Nullable Decompressor zstandard;

    static boolean supports(CompressionCodec codec) {
        return codec != CompressionCodec.LZO;
    }

    /**
     * The largest size to which the codec can expand {@code length} bytes. A header that claims more is refused before
     * any allocation.
     */
    static long maxExpansion(CompressionCodec codec, int length) {
        return length
                * switch (codec) {
                    case UNCOMPRESSED -> 1L;
                    case SNAPPY -> 22L;
                    case LZ4, LZ4_RAW -> 256L;
                    case GZIP -> 1032L;
                    case BROTLI -> 1L << 24;
                    default -> 1L << 15;
                };
    }

    /** Fills exactly {@code target[offset .. offset + size)} from the rest of {@code stored}. Both have slack. */
    void decompress(ColumnChunkInfo chunk, Cursor stored, byte[] target, int offset, int size) {
        CompressionCodec codec = chunk.codec();
        byte[] source = stored.data();
        int start = stored.position();
        int length = stored.remaining();
        int written;
        try {
            written = switch (codec) {
                case SNAPPY -> SnappyDecoder.decompress(source, start, start + length, target, offset, size);
                case ZSTD -> zstandard().decompress(source, start, length, target, offset, size);
                case GZIP ->
                    drain(
                            new GZIPInputStream(new ByteArrayInputStream(source, start, length), length),
                            target,
                            offset,
                            size);
                case BROTLI ->
                    drain(new BrotliInputStream(new ByteArrayInputStream(source, start, length)), target, offset, size);
                case LZ4 -> hadoopLz4(source, start, length, target, offset, size);
                case LZ4_RAW -> new Lz4Decompressor().decompress(source, start, length, target, offset, size);
                default -> throw new MalformedException("no decompressor");
            };
        } catch (IOException | RuntimeException e) {
            throw new MalformedException("a page is not valid " + codec + " data", e);
        }
        MalformedException.check(written == size, "a page has another size than its header says");
    }

    /** Whether {@link #stream} takes the codec. The framing of the old LZ4 codec is known only after trying it. */
    static boolean canStream(CompressionCodec codec) {
        return codec != CompressionCodec.LZ4;
    }

    /** Decompresses as the bytes are read. */
    static InputStream stream(CompressionCodec codec, InputStream source) {
        try {
            return switch (codec) {
                case SNAPPY -> new Lz77InputStream.Snappy(source);
                case LZ4_RAW -> new Lz77InputStream.Lz4(source);
                case ZSTD -> new ZstdInputStream(source);
                case GZIP -> new GZIPInputStream(source, STREAM_READ_BYTES);
                case BROTLI -> new BrotliInputStream(source);
                default -> throw new MalformedException("no decompressor");
            };
        } catch (IOException e) {
            throw new MalformedException("a page is not valid " + codec + " data", e);
        }
    }

    private Decompressor zstandard() {
        if (zstandard == null) {
            zstandard = new ZstdDecompressor();
        }
        return zstandard;
    }

    private static int drain(InputStream input, byte[] target, int offset, int size) throws IOException {
        try (input) {
            int written = input.readNBytes(target, offset, size);
            return input.read() < 0 ? written : -1;
        }
    }

    /** Under this name most writers frame their blocks as Hadoop does, and some write one bare block. */
    private static int hadoopLz4(byte[] source, int start, int length, byte[] target, int offset, int size) {
        Decompressor blocks = new Lz4Decompressor();
        ByteBuffer frames = ByteBuffer.wrap(source, start, length);
        int written = 0;
        while (frames.remaining() >= HADOOP_HEADER_BYTES) {
            int expanded = frames.getInt();
            int compressed = frames.getInt();
            if (expanded < 0 || expanded > size - written || compressed < 0 || compressed > frames.remaining()) {
                break;
            }
            written += blocks.decompress(source, frames.position(), compressed, target, offset + written, expanded);
            frames.position(frames.position() + compressed);
        }
        return written == size ? written : blocks.decompress(source, start, length, target, offset, size);
    }
}
