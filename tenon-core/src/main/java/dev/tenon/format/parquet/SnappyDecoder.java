package dev.tenon.format.parquet;

import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.vector.Bytes;
import java.util.stream.IntStream;

/**
 * Decompresses one Snappy block. A scan of most Parquet files spends most of its time here.
 *
 * <pre>
 * block   = varint(length) element*
 * element = LLLLLL00 bytes       a literal; a length over 60 follows in 1 to 4 bytes
 *         | OOOLLL01 O           a copy of 4 to 11 earlier bytes
 *         | LLLLLL10 O O         a copy of 1 to 64
 *         | LLLLLL11 O O O O     the same from further back
 * </pre>
 *
 * Columns compress to a great many tiny elements: for each number, a literal of its low bytes and a copy of the rest. So the
 * loops take both from one load, tell the two common kinds of copy apart without a branch, and move whole words, overshooting;
 * both arrays need {@link ReservedBuffer#SLACK}. Each stretch of the input goes to the most specific loop that fits it.
 */
final class SnappyDecoder {
    private static final int MAX_INLINE_LITERAL = 60;
    private static final int MAX_COPY = 64;

    /** With its tag and a copy's three bytes, a literal this long fills one word. */
    private static final int MAX_LITERAL_BEFORE_COPY = 4;

    /** From its lowest byte up: the tag of a literal of one byte, that byte, and a copy of 7 bytes from 8 before. */
    private static final int NEW_LOW_BYTE = 0x080D_0000;

    /** A loop is given up after this many interruptions in a row. A carry into the second byte of serial keys makes fewer. */
    private static final int MAX_INTERRUPTIONS = 6;

    /** The loops return this often, so that the compiler sees hot methods and not one endless loop. */
    private static final int BYTES_PER_CALL = 4096;

    /** For each tag of a copy with a short offset: the mask of that offset, its high bits, and its length. Else 0. */
    static final int[] COPIES = IntStream.range(0, 256)
            .map(tag -> switch (tag & 3) {
                case 1 -> 0xFF << 16 | (tag >> 5) << 8 | (4 + ((tag >> 2) & 7));
                case 2 -> 0xFFFF << 16 | ((tag >> 2) + 1);
                default -> 0;
            })
            .toArray();

    private final byte[] source;
    private final int sourceEnd;
    private final byte[] target;
    private final int targetStart;
    private final int targetEnd;
    private int read;
    private int written;

    private SnappyDecoder(byte[] source, int start, int end, byte[] target, int offset, int size) {
        Cursor header = new Cursor(source, start, end);
        MalformedException.check(header.readVarint() == size, "the length is wrong");
        this.source = source;
        this.sourceEnd = end;
        this.target = target;
        this.targetStart = offset;
        this.targetEnd = offset + size;
        this.read = header.position();
        this.written = offset;
    }

    /** Returns how many bytes {@code source[start .. end)} makes, which is {@code size} unless it is damaged. */
    static int decompress(byte[] source, int start, int end, byte[] target, int offset, int size) {
        SnappyDecoder decoder = new SnappyDecoder(source, start, end, target, offset, size);
        while (decoder.read < end) {
            int limit = Math.min(end - Long.BYTES, decoder.read + BYTES_PER_CALL);
            decoder.serialNumbers(limit);
            decoder.numbers(limit);
            do {
                decoder.shortElements(limit);
                decoder.anyElement();
            } while (decoder.read < limit);
        }
        MalformedException.check(decoder.read == end, "an element is cut short");
        return decoder.written - offset;
    }

    /** Decodes up to {@code limit}, or for as long as the elements are mostly those of {@link #lowBytes}. */
    private void serialNumbers(int limit) {
        for (int interruptions = 0; read < limit && interruptions < MAX_INTERRUPTIONS; interruptions++) {
            interruptions = lowBytes(limit) ? 0 : interruptions;
            anyElement();
        }
    }

    /** Decodes up to {@code limit}, or for as long as the elements are mostly those of {@link SnappyNumbers}. */
    private void numbers(int limit) {
        for (int interruptions = 0; read < limit && interruptions < MAX_INTERRUPTIONS; interruptions++) {
            int room = Math.min(Math.min(sourceEnd - read, targetEnd - written), BYTES_PER_CALL);
            long positions = SnappyNumbers.decode(source, read, target, written, written + (room & -Long.BYTES));
            interruptions = (int) positions - written > 2 * Long.BYTES ? 0 : interruptions;
            int next = (int) (positions >>> Integer.SIZE);
            read = next;
            written = (int) positions;
            shortElements(Math.min(sourceEnd - Long.BYTES, next + 1));
            if (read == next) {
                anyElement();
            }
        }
    }

    /**
     * Decodes the 64-bit numbers that differ from the one before in their lowest byte alone, as serial keys do, and returns whether
     * there was one. All have the same length, so no step waits for the one before to learn where its input starts.
     */
    private boolean lowBytes(int limit) {
        byte[] from = source;
        byte[] to = target;
        int in = read;
        int out = written;
        int count = out - targetStart < Long.BYTES
                ? 0
                : Math.min((limit - in) / Integer.BYTES, (targetEnd - out) / Long.BYTES);
        long high = count > 0 ? Bytes.getLong(to, out - Long.BYTES) & ~0xFFL : 0;
        int done = 0;
        for (; done < count; done++) {
            int elements = Bytes.getInt(from, in + done * Integer.BYTES);
            if ((elements & ~0xFF00) != NEW_LOW_BYTE) {
                break;
            }
            Bytes.putLong(to, out + done * Long.BYTES, high | ((elements >>> Byte.SIZE) & 0xFF));
        }
        read = in + done * Integer.BYTES;
        written = out + done * Long.BYTES;
        return done > 0;
    }

    /**
     * Decodes up to {@code limit}, or up to an element of another kind. In text nothing predicts whether a copy has a literal before
     * it, or is longer than a word, so the loop branches on neither. Damaged input may copy from the target before its part, which
     * holds the page's own levels. If it writes past its part, the size comes out wrong or, beyond the array, it throws.
     */
    private void shortElements(int limit) {
        byte[] from = source;
        byte[] to = target;
        int in = read;
        int out = written;
        while (in < limit) {
            long word = Bytes.getLong(from, in);
            int isLiteral = (((int) word & 3) - 1) >> 31;
            int skipped = ((((int) word & 0xFF) >> 2) + 2) & isLiteral;
            int literal = skipped + isLiteral;
            if (literal > MAX_LITERAL_BEFORE_COPY) {
                if (literal > 2 * Long.BYTES) {
                    break;
                }
                Bytes.putLong(to, out, Bytes.getLong(from, in + 1));
                Bytes.putLong(to, out + Long.BYTES, Bytes.getLong(from, in + 1 + Long.BYTES));
                out += literal;
                in += 1 + literal;
                continue;
            }
            int element = (int) (word >>> (skipped * Byte.SIZE));
            int copy = COPIES[element & 0xFF];
            int distance = ((element >>> Byte.SIZE) & (copy >>> 16)) | (copy & 0x700);
            if (distance < Long.BYTES || distance > out) {
                break;
            }
            long copied = -1L << (literal * Byte.SIZE);
            long first = (Bytes.getLong(to, out - distance) & copied) | ((word >>> Byte.SIZE) & ~copied);
            Bytes.putLong(to, out, first);
            int length = literal + (copy & 0xFF);
            if (distance == Long.BYTES) {
                repeat(first, to, out + Long.BYTES);
            } else {
                Bytes.putLong(to, out + Long.BYTES, Bytes.getLong(to, out - distance + Long.BYTES));
                if (length > 2 * Long.BYTES) {
                    copyWords(to, out - distance + 2 * Long.BYTES, out + 2 * Long.BYTES, length - 2 * Long.BYTES);
                }
            }
            out += length;
            in += skipped + 1 + (element & 3);
        }
        read = in;
        written = out;
    }

    /** Writes the longest run of one number that a copy can make. Sorted keys have runs of every length, which no branch predicts. */
    private static void repeat(long number, byte[] bytes, int start) {
        for (int offset = 0; offset < MAX_COPY; offset += Long.BYTES) {
            Bytes.putLong(bytes, start + offset, number);
        }
    }

    /** Copying too much costs less than a branch on the exact length. */
    private static void copyWords(byte[] bytes, int from, int to, int length) {
        copyTwoWords(bytes, from, to);
        if (length > 16) {
            copyTwoWords(bytes, from + 16, to + 16);
            if (length > 32) {
                copyTwoWords(bytes, from + 32, to + 32);
                copyTwoWords(bytes, from + 48, to + 48);
            }
        }
    }

    private static void copyTwoWords(byte[] bytes, int from, int to) {
        Bytes.putLong(bytes, to, Bytes.getLong(bytes, from));
        Bytes.putLong(bytes, to + Long.BYTES, Bytes.getLong(bytes, from + Long.BYTES));
    }

    private void anyElement() {
        if (read >= sourceEnd) {
            return;
        }
        int tag = Byte.toUnsignedInt(source[read++]);
        int length = (tag >> 2) + 1;
        switch (tag & 3) {
            case 0 -> literal(length > MAX_INLINE_LITERAL ? number(length - MAX_INLINE_LITERAL) + 1 : length);
            case 1 -> copy((tag >> 5) << 8 | number(1), COPIES[tag] & 0xFF);
            case 2 -> copy(number(2), length);
            default -> copy(number(4), length);
        }
    }

    private long number(int width) {
        MalformedException.check(width <= sourceEnd - read, "an element is cut short");
        read += width;
        return Bytes.getPartialLong(source, read - width, width);
    }

    private void literal(long length) {
        MalformedException.check(length <= sourceEnd - read && length <= targetEnd - written, "a literal is too long");
        System.arraycopy(source, read, target, written, (int) length);
        read += (int) length;
        written += (int) length;
    }

    /** A copy may overlap its own output, and then repeats it. */
    private void copy(long distance, int length) {
        MalformedException.check(
                distance > 0 && distance <= written - targetStart && length <= targetEnd - written,
                "a copy is out of bounds");
        int step = (int) Math.min(distance, Long.BYTES);
        int origin = written - (int) distance;
        for (int done = 0; done < length; done += step) {
            Bytes.putLong(
                    target, written + done, Bytes.getLong(target, distance < Long.BYTES ? origin : origin + done));
        }
        written += length;
    }
}
