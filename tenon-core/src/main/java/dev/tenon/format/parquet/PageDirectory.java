package dev.tenon.format.parquet;

import dev.tenon.format.common.ByteSink;
import dev.tenon.vector.Bytes;
import java.io.ByteArrayInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/**
 * The offset index of one column chunk, with page checksums. A dictionary page, if any, fills the bytes before the
 * first data page.
 *
 * @param offsets where each page starts, and then where the last ends
 * @param firstRows the first row of each page, and then the number of rows
 * @param checksums the CRC-32C of the dictionary's bytes, and then of each page's. Parquet's own leave out the headers.
 */
record PageDirectory(long[] offsets, int[] firstRows, int[] checksums) implements Serializable {
    /** The record and the headers of its arrays. */
    private static final int OBJECT_BYTES = 80;

    static int checksum(byte[] bytes, int start, int end) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, start, end - start);
        return (int) checksum.getValue();
    }

    /** Reads what {@link #write} wrote at a place in the bytes, of which the offset index takes {@code length}. */
    static PageDirectory read(byte[] bytes, int start, int length, ColumnChunkInfo chunk, int rowCount) {
        List<PageLocation> pages = Thrift.read(
                        new OffsetIndex(), new ByteArrayInputStream(bytes, start, length), length, "an offset index")
                .getPage_locations();
        int count = pages.size();
        PageDirectory directory = new PageDirectory(new long[count + 1], new int[count + 1], new int[count + 1]);
        Arrays.setAll(directory.offsets, page -> page < count ? pages.get(page).getOffset() : chunk.end());
        Arrays.setAll(
                directory.firstRows,
                page -> page < count ? (int) pages.get(page).getFirst_row_index() : rowCount);
        Arrays.setAll(directory.checksums, page -> Bytes.getInt(bytes, start + length + page * Integer.BYTES));
        return directory;
    }

    /**
     * Writes Parquet's offset index, with each offset raised by {@code shift}, and returns its length. The checksums
     * follow it.
     */
    int write(long shift, ByteSink target) {
        OffsetIndex index = new OffsetIndex(new ArrayList<>());
        for (int page = 0; page + 1 < offsets.length; page++) {
            index.addToPage_locations(new PageLocation(
                    shift + offsets[page], (int) (offsets[page + 1] - offsets[page]), firstRows[page]));
        }
        int start = target.size();
        Thrift.write(index, target);
        int length = target.size() - start;
        Arrays.stream(checksums).forEach(checksum -> target.writeLittleEndian(checksum, Integer.BYTES));
        return length;
    }

    long retainedBytes() {
        return OBJECT_BYTES + (long) offsets.length * (Long.BYTES + 2 * Integer.BYTES);
    }

    int pageOf(int row) {
        int found = Arrays.binarySearch(firstRows, row);
        return found >= 0 ? found : -found - 2;
    }
}
