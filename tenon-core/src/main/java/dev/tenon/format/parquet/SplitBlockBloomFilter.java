package dev.tenon.format.parquet;

import dev.tenon.io.InputFile;
import dev.tenon.type.Storage;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import org.apache.parquet.format.BloomFilterHeader;

/**
 * Parquet's Bloom filter, probed in its file. The high half of a value's hash picks a block of eight words, and the low half one
 * bit in each. So a probe reads 32 bytes, however large the filter is.
 */
record SplitBlockBloomFilter(InputFile input, long start, int blocks) {
    private static final int[] SALTS = {
        0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
    };
    private static final int BLOCK_BYTES = SALTS.length * Integer.BYTES;
    private static final int MAX_HEADER_BYTES = 256;

    static SplitBlockBloomFilter open(InputFile input, long offset, long fileSize) {
        Thrift.Read<BloomFilterHeader> read = Thrift.readAt(
                new BloomFilterHeader(),
                input,
                offset,
                Math.min(MAX_HEADER_BYTES, fileSize - offset),
                "a Bloom filter");
        BloomFilterHeader header = read.structure();
        int bytes = header.getNumBytes();
        MalformedException.check(
                header.getAlgorithm().isSetBLOCK()
                        && header.getHash().isSetXXHASH()
                        && header.getCompression().isSetUNCOMPRESSED()
                        && bytes > 0
                        && bytes % BLOCK_BYTES == 0
                        && bytes <= fileSize - read.end(),
                "its Bloom filter is of an unknown kind");
        return new SplitBlockBloomFilter(input, read.end(), bytes / BLOCK_BYTES);
    }

    /** Whether equal values of the column are stored as the same bytes, which are those of their vector. Floats are not. */
    static boolean canHash(ParquetColumn column) {
        Storage storage = column.field().type().storage();
        boolean isAsStored = column.conversion() == ValueConverter.NONE || column.conversion() == ValueConverter.TEXT;
        return isAsStored
                && column.calendar() == null
                && (column.physical().isInteger()
                        ? storage == Storage.LONG
                        : column.physical() == PhysicalType.BYTE_ARRAY && storage == Storage.BYTES);
    }

    boolean mayContainAny(ParquetColumn column, Vector values) {
        for (int row = 0; row < values.size(); row++) {
            if (mayContain(hash(column, values, row))) {
                return true;
            }
        }
        return false;
    }

    private static long hash(ParquetColumn column, Vector values, int row) {
        if (values instanceof LongVector numbers) {
            byte[] plain = new byte[Long.BYTES];
            Bytes.putLong(plain, 0, numbers.values()[row]);
            return XxHash64.of(plain, 0, column.width());
        }
        BytesVector strings = BytesVector.of(values, Scratch.HEAP);
        return XxHash64.of(strings.data(), strings.starts()[row], strings.ends()[row]);
    }

    private boolean mayContain(long hash) {
        byte[] block = new byte[BLOCK_BYTES];
        long number = ((hash >>> Integer.SIZE) * blocks) >>> Integer.SIZE;
        input.read(start + number * BLOCK_BYTES, block, 0, BLOCK_BYTES);
        int found = 1;
        for (int word = 0; word < SALTS.length; word++) {
            found &= Bytes.getInt(block, word * Integer.BYTES) >>> (((int) hash * SALTS[word]) >>> 27);
        }
        return found != 0;
    }
}
