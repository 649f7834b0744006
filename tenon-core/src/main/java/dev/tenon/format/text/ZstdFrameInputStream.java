package dev.tenon.format.text;

import dev.tenon.io.BlockInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The data frames of a Zstandard file, as they are. It leaves out the skippable frames, such as those of {@code pzstd}, which the
 * decompressor takes for damage. To find them it follows the headers of frames and blocks, as RFC 8878 has them.
 */
final class ZstdFrameInputStream extends BlockInputStream {
    private static final int MAGIC = 0xFD2FB528;

    /** With any value in its lowest four bits. */
    private static final int SKIPPABLE_MAGIC = 0x184D2A50;

    /** The descriptor of a window of 8 MB, the largest that the decompressor has. */
    private static final int MAX_WINDOW_DESCRIPTOR = 13 << 3;

    private static final int SINGLE_SEGMENT = 1 << 5;
    private static final int HAS_CHECKSUM = 1 << 2;
    private static final int REPEATED_BYTE_BLOCK = 1;

    private final InputStream file;

    /** The bytes of a header that were read and not yet passed on. */
    private final ByteBuffer header = ByteBuffer.allocate(2 * Integer.BYTES).limit(0);

    /** The bytes from those to the next header. */
    private int bodyLeft;

    private int checksumBytes;
    private boolean inFrame;

    /** A frame may refer further back than the decompressor remembers. */
    static final class WindowTooLarge extends IOException {
        private static final long serialVersionUID = 1L;

        WindowTooLarge() {
            super("it needs a zstd window of more than 8 MB; decompress it, or compress it without --long and --ultra");
        }
    }

    ZstdFrameInputStream(InputStream file) {
        this.file = file;
    }

    /** Whether the first four bytes of a file, as a little-endian number, begin a frame of either kind. */
    static boolean isMagic(int start) {
        return start == MAGIC || (start & ~0xF) == SKIPPABLE_MAGIC;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (!header.hasRemaining() && bodyLeft == 0 && !nextHeader()) {
            return -1;
        }
        if (header.hasRemaining()) {
            int count = Math.min(length, header.remaining());
            header.get(target, offset, count);
            return count;
        }
        int count = file.read(target, offset, Math.min(length, bodyLeft));
        if (count < 0) {
            throw new EOFException();
        }
        bodyLeft -= count;
        return count;
    }

    private boolean nextHeader() throws IOException {
        header.clear();
        if (inFrame) {
            readBlockHeader();
        } else {
            inFrame = readFrameHeader();
        }
        return header.flip().hasRemaining();
    }

    /** Returns false at the end of the file. */
    private boolean readFrameHeader() throws IOException {
        for (int first = file.read(); first >= 0; first = file.read()) {
            header.put((byte) first);
            int magic = first | (take(3) << Byte.SIZE);
            if (!isMagic(magic)) {
                throw new IOException("No frame begins here");
            } else if (magic == MAGIC) {
                readDescriptors();
                return true;
            }
            file.skipNBytes(Integer.toUnsignedLong(take(Integer.BYTES)));
            header.clear();
        }
        return false;
    }

    private void readDescriptors() throws IOException {
        int flags = take(1);
        boolean singleSegment = (flags & SINGLE_SEGMENT) != 0;
        if (!singleSegment && take(1) > MAX_WINDOW_DESCRIPTOR) {
            throw new WindowTooLarge();
        }
        int dictionaryIdBytes = (1 << (flags & 3)) / 2;
        int contentSizeBytes = flags >> 6 == 0 && !singleSegment ? 0 : 1 << (flags >> 6);
        bodyLeft = dictionaryIdBytes + contentSizeBytes;
        checksumBytes = (flags & HAS_CHECKSUM) == 0 ? 0 : Integer.BYTES;
    }

    private void readBlockHeader() throws IOException {
        int block = take(3);
        inFrame = (block & 1) == 0;
        bodyLeft = (((block >> 1) & 3) == REPEATED_BYTE_BLOCK ? 1 : block >> 3) + (inFrame ? 0 : checksumBytes);
    }

    /** Adds some bytes of the file to the header, and returns them as a little-endian number. */
    private int take(int count) throws IOException {
        byte[] bytes = new byte[Integer.BYTES];
        if (file.readNBytes(bytes, 0, count) < count) {
            throw new EOFException();
        }
        header.put(bytes, 0, count);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt();
    }
}
