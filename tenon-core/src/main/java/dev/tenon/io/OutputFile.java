package dev.tenon.io;

/** A file being written. It appears under its name whole, at {@link #commit}; closed before that, it leaves no trace. */
public interface OutputFile extends AutoCloseable {
    void write(byte[] bytes, int offset, int length);

    void commit();

    @Override
    void close();
}
