package dev.tenon.format.parquet;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.BlockInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Decompresses one Snappy or LZ4 block as a stream. Both formats are a sequence of literals and of copies of earlier output,
 * so only a sliding window of that output is kept. LZ4 cannot refer back further than 64 kB, and Snappy's usual compressors
 * do not.
 */
abstract sealed class Lz77InputStream extends BlockInputStream {
    private static final int HISTORY_BYTES = 128 << 10;
    private static final int INPUT_BYTES = 32 << 10;

    /** The memory that an instance takes. */
    static final int RETAINED_BYTES = 3 * HISTORY_BYTES + INPUT_BYTES;

    private final InputStream source;
    private final byte[] input = new byte[INPUT_BYTES];
    private final byte[] window = new byte[3 * HISTORY_BYTES];
    private int inputPosition;
    private int inputEnd;
    private int delivered;
    private int written;
    private long literalLeft;
    private long copyLeft;
    private int distance;

    private Lz77InputStream(InputStream source) {
        this.source = source;
    }

    /** Parses the next element, and calls {@link #literal} or {@link #copy}. There is at least one more byte. */
    abstract void nextElement() throws IOException;

    @Override
    public final int read(byte[] target, int offset, int length) throws IOException {
        if (delivered == written) {
            fillWindow();
        }
        int count = Math.min(length, written - delivered);
        System.arraycopy(window, delivered, target, offset, count);
        delivered += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    final void literal(long length) {
        literalLeft = length;
    }

    final void copy(long back, long length) {
        if (back > HISTORY_BYTES && back > written) {
            throw new TenonException(
                    ErrorCode.OUT_OF_MEMORY,
                    "Not enough memory for a page that cannot be streamed; raise memory_limit");
        }
        MalformedException.check(back > 0 && back <= written, "a copy is out of bounds");
        distance = (int) back;
        copyLeft = length;
    }

    /** An unsigned little-endian number. */
    final long number(int width) throws IOException {
        long value = 0;
        for (int i = 0; i < width; i++) {
            MalformedException.check(hasInput(), "an element is cut short");
            value |= Byte.toUnsignedLong(input[inputPosition++]) << (Byte.SIZE * i);
        }
        return value;
    }

    private boolean hasInput() throws IOException {
        if (inputPosition == inputEnd) {
            inputPosition = 0;
            inputEnd = source.readNBytes(input, 0, input.length);
        }
        return inputPosition < inputEnd;
    }

    private void fillWindow() throws IOException {
        int kept = Math.min(written, Math.max(HISTORY_BYTES, copyLeft > 0 ? distance : 0));
        MalformedException.check(kept < window.length, "a copy is out of bounds");
        System.arraycopy(window, written - kept, window, 0, kept);
        delivered = kept;
        written = kept;
        while (written < window.length) {
            if (literalLeft > 0) {
                continueLiteral();
            } else if (copyLeft > 0) {
                continueCopy();
            } else if (hasInput()) {
                nextElement();
            } else {
                return;
            }
        }
    }

    private void continueLiteral() throws IOException {
        MalformedException.check(hasInput(), "a literal is too long");
        int count = (int) Math.min(literalLeft, Math.min(inputEnd - inputPosition, window.length - written));
        System.arraycopy(input, inputPosition, window, written, count);
        inputPosition += count;
        written += count;
        literalLeft -= count;
    }

    /** A copy that overlaps its own output repeats it, so each step can be twice the last. */
    private void continueCopy() {
        int origin = written - distance;
        int end = (int) Math.min(window.length, written + copyLeft);
        copyLeft -= end - written;
        while (written < end) {
            int count = Math.min(end - written, written - origin);
            System.arraycopy(window, origin, window, written, count);
            written += count;
        }
    }

    /** The format that {@link SnappyDecoder} draws. */
    static final class Snappy extends Lz77InputStream {
        private static final int MAX_INLINE_LITERAL = 60;

        Snappy(InputStream source) throws IOException {
            super(source);
            // The block starts with its length as a varint, which the page header gives too.
            long next = number(1);
            while (next >= 0x80) {
                next = number(1);
            }
        }

        @Override
        void nextElement() throws IOException {
            int tag = (int) number(1);
            int length = (tag >> 2) + 1;
            switch (tag & 3) {
                case 0 -> literal(length > MAX_INLINE_LITERAL ? number(length - MAX_INLINE_LITERAL) + 1 : length);
                case 1 -> copy((tag >> 5) << Byte.SIZE | number(1), 4 + ((tag >> 2) & 7));
                case 2 -> copy(number(2), length);
                default -> copy(number(4), length);
            }
        }
    }

    /** Sequences of a token with two lengths, a literal, and a copy. The last sequence ends after its literal. */
    static final class Lz4 extends Lz77InputStream {
        private static final int NO_TOKEN = -1;
        private static final int MIN_COPY = 4;
        private static final int NIBBLE = 0xF;

        /** That of the sequence whose copy comes next. */
        private int token = NO_TOKEN;

        Lz4(InputStream source) {
            super(source);
        }

        @Override
        void nextElement() throws IOException {
            if (token == NO_TOKEN) {
                token = (int) number(1);
                literal(length(token >> 4));
            } else {
                copy(number(2), MIN_COPY + length(token & NIBBLE));
                token = NO_TOKEN;
            }
        }

        /** A full nibble is continued by bytes, up to the first that is not full. */
        private long length(int nibble) throws IOException {
            long length = nibble;
            for (long more = nibble == NIBBLE ? 0xFF : 0; more == 0xFF; length += more) {
                more = number(1);
            }
            return length;
        }
    }
}
