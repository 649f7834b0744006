package dev.tenon.format.common;

import dev.tenon.vector.Bytes;
import dev.tenon.vector.Capacity;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;

/** A growable byte array. Unlike {@link java.io.ByteArrayOutputStream}, it takes no lock and exposes its array. */
public final class ByteSink extends OutputStream {
    private static final int INITIAL_CAPACITY = 256;

    private byte[] bytes = new byte[INITIAL_CAPACITY];
    private int size;

    /** The array, of which the first {@link #size} bytes count. Writing more may replace it. */
    public byte[] array() {
        return bytes;
    }

    public int size() {
        return size;
    }

    /** Keeps the first {@code length} bytes, which may have been put in the array after {@link #makeRoom}. */
    public void resize(int length) {
        size = length;
    }

    /** The array, with room for {@code length} more bytes. */
    public byte[] makeRoom(long length) {
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Capacity.grown(bytes.length, size + length));
        }
        return bytes;
    }

    @Override
    public void write(int value) {
        makeRoom(1)[size++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        System.arraycopy(source, offset, makeRoom(length), size, length);
        size += length;
    }

    public void write(ByteSink source) {
        write(source.bytes, 0, source.size);
    }

    /** The lowest {@code width} bytes of the value, lowest first. */
    public void writeLittleEndian(long value, int width) {
        Bytes.putLong(makeRoom(Long.BYTES), size, value);
        size += width;
    }

    /** These bytes as one gzip member. Members that follow one another are read as one stream. */
    public ByteSink gzipped() {
        ByteSink compressed = new ByteSink();
        try (GZIPOutputStream gzip = new GZIPOutputStream(compressed)) {
            gzip.write(bytes, 0, size);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return compressed;
    }
}
