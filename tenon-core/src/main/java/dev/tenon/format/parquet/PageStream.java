package dev.tenon.format.parquet;

import dev.tenon.vector.Bytes;
import io.airlift.compress.MalformedInputException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** The decompressed bytes of one page, read in order. It refuses to move past the size that the page's header gives. */
final class PageStream {
    private static final int BUFFER_BYTES = 32 << 10;

    /** About the memory that one takes, with its decompressor. */
    static final int RETAINED_BYTES = BUFFER_BYTES + Lz77InputStream.RETAINED_BYTES;

    private final InputStream input;
    private final byte[] word = new byte[Integer.BYTES];
    private int remaining;

    PageStream(InputStream input, int size) {
        this.input = new BufferedInputStream(input, BUFFER_BYTES);
        this.remaining = size;
    }

    /** A length that was read from the page, if the page has that many bytes left. */
    int checkLength(long length) {
        MalformedException.check(length >= 0 && length <= remaining, "a string runs past its page");
        return (int) length;
    }

    int readInt() {
        read(word, 0, Integer.BYTES);
        return Bytes.getInt(word, 0);
    }

    void read(byte[] target, int offset, int length) {
        remaining -= checkLength(length);
        try {
            MalformedException.check(
                    input.readNBytes(target, offset, length) == length, "a page has another size than its header says");
        } catch (IOException | MalformedInputException e) {
            throw new MalformedException("a page is not valid compressed data", e);
        }
    }

    void skip(int length) {
        remaining -= checkLength(length);
        try {
            input.skipNBytes(length);
        } catch (IOException | MalformedInputException e) {
            throw new MalformedException("a page is not valid compressed data", e);
        }
    }
}
