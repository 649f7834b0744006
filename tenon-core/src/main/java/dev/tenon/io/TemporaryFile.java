package dev.tenon.io;

import java.io.IOException;

/** A file that only this process sees, and that is gone when it is closed or the process dies. Thread-safe. */
public interface TemporaryFile extends AutoCloseable {
    void write(long position, byte[] bytes, int length) throws IOException;

    void read(long position, byte[] bytes, int length) throws IOException;

    @Override
    void close() throws IOException;
}
