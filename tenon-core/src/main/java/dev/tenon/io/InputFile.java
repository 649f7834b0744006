package dev.tenon.io;

import java.io.InputStream;

/** An open file, for one thread. */
public interface InputFile extends AutoCloseable {
    /** Reads exactly {@code length} bytes. The caller knows the file's size, so too few means that it has changed. */
    void read(long position, byte[] target, int offset, int length);

    @Override
    void close();

    /** The bytes from {@code start} up to {@code end}, unbuffered. Closing the stream leaves the file open. */
    default InputStream stream(long start, long end) {
        return new BlockInputStream() {
            private long position = start;

            @Override
            public int read(byte[] target, int offset, int length) {
                if (position >= end) {
                    return -1;
                }
                int count = (int) Math.min(length, end - position);
                InputFile.this.read(position, target, offset, count);
                position += count;
                return count;
            }

            @Override
            public int available() {
                return (int) Math.max(0, Math.min(Integer.MAX_VALUE, end - position));
            }
        };
    }
}
