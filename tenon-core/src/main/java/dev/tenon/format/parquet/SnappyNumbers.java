package dev.tenon.format.parquet;

import dev.tenon.vector.Bytes;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The loop of {@link SnappyDecoder} for 64-bit numbers in no order, each of which is a literal of its low bytes and a copy of the
 * others. Such a pair of elements takes 4 to 6 bytes, and the copy's tag tells all about it. The tables are indexed by that tag.
 *
 * <p>Where a pair starts depends on the pair before, so a plain loop waits for one load after another. This one loads from the
 * earliest place where the next pair can start, while it is still finding the length of this one, and then shifts the rest away.
 */
final class SnappyNumbers {
    private static final int MIN_PAIR_BYTES = 4;
    private static final int MAX_PAIR_BYTES = 6;

    /** The tag of the literal that completes the copy to a number; -1 if the loop takes no such pair. */
    private static final int[] LITERAL_TAGS = table(tag -> isTaken(tag) ? (literalBytes(tag) - 1) << 2 : -1);

    private static final int[] OFFSET_MASKS = table(tag -> SnappyDecoder.COPIES[tag] >>> 16);
    private static final int[] OFFSET_HIGH_BITS = table(tag -> SnappyDecoder.COPIES[tag] & 0x700);
    private static final int[] PAIR_BYTES = table(SnappyNumbers::pairBytes);
    private static final int[] EXCESS_BITS = table(tag -> (pairBytes(tag) - MIN_PAIR_BYTES) * Byte.SIZE);
    private static final long[] COPIED_BITS = IntStream.range(0, 256)
            .mapToLong(tag -> -1L << (literalBytes(tag) * Byte.SIZE))
            .toArray();

    private SnappyNumbers() {}

    /**
     * Decodes from {@code source[start]} into {@code target[first .. end)}, until other elements come. It returns the position in the
     * source above that in the target, since a method that set fields would have too few registers.
     */
    static long decode(byte[] source, int start, byte[] target, int first, int end) {
        int ahead = start + MIN_PAIR_BYTES;
        int out = first;
        long pair = Bytes.getLong(source, start);
        for (; out < end; out += Long.BYTES) {
            // Twice a literal's tag is its bits, less eight.
            int copy = (int) (pair >>> Short.SIZE >>> ((int) pair << 1));
            int tag = copy & 0xFF;
            int origin = out - OFFSET_HIGH_BITS[tag] - ((copy >>> Byte.SIZE) & OFFSET_MASKS[tag]);
            if (((int) pair & 0xFF) != LITERAL_TAGS[tag] || (origin | (out - Long.BYTES - origin)) < 0) {
                break;
            }
            long literal = pair >>> Byte.SIZE;
            Bytes.putLong(target, out, literal ^ ((Bytes.getLong(target, origin) ^ literal) & COPIED_BITS[tag]));
            pair = Bytes.getLong(source, ahead) >>> EXCESS_BITS[tag];
            ahead += PAIR_BYTES[tag];
        }
        return (long) (ahead - MIN_PAIR_BYTES) << Integer.SIZE | out;
    }

    private static boolean isTaken(int tag) {
        return SnappyDecoder.COPIES[tag] != 0 && literalBytes(tag) > 0 && pairBytes(tag) <= MAX_PAIR_BYTES;
    }

    private static int literalBytes(int tag) {
        return Long.BYTES - (SnappyDecoder.COPIES[tag] & 0xFF);
    }

    /** Two tags, the literal, and an offset of as many bytes as the copy's kind says. */
    private static int pairBytes(int tag) {
        return 2 + literalBytes(tag) + (tag & 3);
    }

    private static int[] table(IntUnaryOperator ofTag) {
        return IntStream.range(0, 256).map(ofTag).toArray();
    }
}
