package dev.tenon.format.parquet;

import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.memory.Reservation;
import org.jspecify.annotations.Nullable;

/** A file that is opened on first use, with one range of it in a buffer. A read within that range needs no call to the system. */
final class ReadAheadFile implements InputFile {
    private final FileRef file;
    private final ReservedBuffer buffer;
    private @Nullable InputFile input;
    private long bufferStart;
    private int bufferLength;

    ReadAheadFile(FileRef file, Reservation memory) {
        this.file = file;
        this.buffer = new ReservedBuffer(memory);
    }

    /** Some bytes of the file, followed by slack, and valid until the next call. They replace the buffered range unless they lie in it. */
    Cursor buffered(long position, int length) {
        if (!holds(position, length)) {
            bufferLength = 0;
            input().read(position, buffer.atLeast(length), 0, length);
            bufferStart = position;
            bufferLength = length;
        }
        int start = (int) (position - bufferStart);
        return new Cursor(buffer.atLeast(bufferLength), start, start + length);
    }

    @Override
    public void read(long position, byte[] target, int offset, int length) {
        if (holds(position, length)) {
            System.arraycopy(buffer.atLeast(bufferLength), (int) (position - bufferStart), target, offset, length);
        } else if (length > 0) {
            input().read(position, target, offset, length);
        }
    }

    @Override
    public void close() {
        bufferLength = 0;
        buffer.recycle();
        if (input != null) {
            input.close();
            input = null;
        }
    }

    private boolean holds(long position, int length) {
        return bufferLength > 0 && position >= bufferStart && position + length <= bufferStart + bufferLength;
    }

    private InputFile input() {
        if (input == null) {
            input = file.open();
        }
        return input;
    }
}
