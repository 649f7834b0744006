package dev.tenon.io;

/**
 * A file being written. It appears under its name atomically at {@link #commit}; closed before that, it leaves nothing
 * behind.
 */
public interface OutputFile extends AutoCloseable {
    void write(byte[] bytes, int offset, int length);

    void commit();

    @Override
    void close();
}
