package dev.tenon.format.text;

import dev.tenon.error.TenonException;
import dev.tenon.format.common.ByteSink;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.io.BlockInputStream;
import dev.tenon.io.FileRef;
import dev.tenon.vector.Bytes;
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** How a text file is compressed. Both formats allow several members one after another, so threads can compress their own parts. */
public enum TextCompression {
    NONE(""),
    GZIP(".gz"),
    ZSTD(".zst");

    /** A pattern for what may follow the extension of a text format. */
    public static final String EXTENSIONS = "(\\.gz|\\.zstd?)?";

    public static final String OPTION = "compression";

    private static final int GZIP_BUFFER_BYTES = 64 * 1024;

    private final String extension;

    TextCompression(String extension) {
        this.extension = extension;
    }

    /** By a file's first bytes. */
    static TextCompression of(FileRef file) {
        int start = Bytes.getInt(Arrays.copyOf(file.readPrefix(Integer.BYTES), Integer.BYTES), 0);
        return ZstdFrameInputStream.isMagic(start)
                ? ZSTD
                : (start & 0xFFFF) == GZIPInputStream.GZIP_MAGIC ? GZIP : NONE;
    }

    /** By the option of COPY, or else by the name of the file that it writes. */
    public static TextCompression of(String path, FormatOptions options) {
        String name = path.toLowerCase(Locale.ROOT).replaceFirst("\\.zstd$", ZSTD.extension);
        return options.choice(OPTION, "none", "uncompressed", "gzip", "zstd")
                .map(TextCompression::named)
                .orElse(name.endsWith(GZIP.extension) ? GZIP : name.endsWith(ZSTD.extension) ? ZSTD : NONE);
    }

    /** What the option of COPY adds to the names of its files. */
    public static String extension(Map<String, String> options) {
        return named(options.getOrDefault(OPTION, "")).extension;
    }

    private static TextCompression named(String option) {
        return Stream.of(values())
                .filter(each -> each.name().equalsIgnoreCase(option))
                .findFirst()
                .orElse(NONE);
    }

    InputStream decompress(InputStream bytes) throws IOException {
        return switch (this) {
            case NONE -> bytes;
            case GZIP -> new GZIPInputStream(bytes, GZIP_BUFFER_BYTES);
            case ZSTD -> new Zstandard(bytes);
        };
    }

    ByteSink compress(ByteSink text) {
        if (this != ZSTD) {
            return this == GZIP ? text.gzipped() : text;
        }
        ZstdCompressor compressor = new ZstdCompressor();
        ByteSink frame = new ByteSink();
        int room = compressor.maxCompressedLength(text.size());
        frame.resize(compressor.compress(text.array(), 0, text.size(), frame.makeRoom(room), 0, room));
        return frame;
    }

    /** The library's stream, which reports damage by unchecked exceptions. */
    private static final class Zstandard extends BlockInputStream {
        private final InputStream frames;

        Zstandard(InputStream compressed) {
            this.frames = new ZstdInputStream(new ZstdFrameInputStream(compressed));
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            try {
                return frames.read(target, offset, length);
            } catch (TenonException unreadable) {
                throw unreadable;
            } catch (RuntimeException damaged) {
                throw new IOException(damaged);
            }
        }
    }
}
