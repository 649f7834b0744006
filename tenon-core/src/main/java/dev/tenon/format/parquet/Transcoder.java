package dev.tenon.format.parquet;

import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.vector.Bytes;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a page in one of the rarer encodings as PLAIN, so that one set of loops selects rows and converts values.
 */
final class Transcoder {
    private Transcoder() {}

    static Cursor toPlain(Encoding encoding, ParquetColumn column, Cursor page, int count, ReservedBuffer target) {

        boolean bytes =
                column.physical() == PhysicalType.BYTE_ARRAY || column.physical() == PhysicalType.FIXED_LEN_BYTE_ARRAY;

        if (encoding == Encoding.BYTE_STREAM_SPLIT && column.width() > 0) {
            return interleave(page, count, column.width(), target);
        }
        if ((encoding == Encoding.DELTA_BYTE_ARRAY || encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY) && bytes) {
            DeltaDecoder prefixes = encoding == Encoding.DELTA_BYTE_ARRAY ? lengths(page, count) : null;
            return byteArrays(prefixes, page, count, column.width(), target);
        }
        throw new MalformedException("values of type " + column.physical() + " have the encoding " + encoding);
    }

    /** The page holds the first byte of every value, then the second of every value, and so on. */
    private static Cursor interleave(Cursor page, int count, int width, ReservedBuffer target) {
        int start = page.take((long) count * width);
        byte[] streams = page.data();
        byte[] plain = target.atLeast((long) count * width);
        for (int stream = 0; stream < width; stream++) {
            for (int i = 0; i < count; i++) {
                plain[i * width + stream] = streams[start + stream * count + i];
            }
        }
        return new Cursor(plain, 0, count * width);
    }

    /** Each value is a prefix of the one before, if there are prefixes, and then bytes of its own. */
    private static Cursor byteArrays(
            @Nullable DeltaDecoder prefixes, Cursor page, int count, int width, ReservedBuffer target) {
        DeltaDecoder suffixes = lengths(page, count);
        int lengthBytes = width == 0 ? Integer.BYTES : 0;
        byte[] plain = target.atLeast(page.remaining());
        int previous = 0;
        int end = 0;
        for (int i = 0; i < count; i++) {
            int prefix = prefixes == null ? 0 : (int) prefixes.next();
            int suffix = (int) suffixes.next();
            int suffixStart = page.take(suffix);
            MalformedException.check(
                    prefix >= 0 && prefix <= end - previous && (width == 0 || prefix + suffix == width),
                    "a delta-encoded string has an impossible length");
            int start = end + lengthBytes;
            plain = target.keeping(end, (long) start + prefix + suffix);
            Bytes.putLong(plain, end, prefix + suffix);
            System.arraycopy(plain, previous, plain, start, prefix);
            System.arraycopy(page.data(), suffixStart, plain, start + prefix, suffix);
            previous = start;
            end = start + prefix + suffix;
        }
        return new Cursor(plain, 0, end);
    }

    /** A decoder of the lengths that come next. The page moves past them, which takes reading them once. */
    static DeltaDecoder lengths(Cursor page, int count) {
        Cursor own = page.copy();
        DeltaDecoder passing = new DeltaDecoder(page, count);
        for (int i = 0; i < count; i++) {
            passing.next();
        }
        return new DeltaDecoder(own, count);
    }
}
