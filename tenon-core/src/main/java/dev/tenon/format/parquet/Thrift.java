package dev.tenon.format.parquet;

import dev.tenon.error.TenonException;
import dev.tenon.io.InputFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Reads and writes Parquet's footers, page headers and indexes. */
final class Thrift {
    /** Enough for a page header, unless it has statistics of long strings, and for the index of some dozens of pages. */
    private static final int READ_BYTES = 1024;

    private Thrift() {}

    /**
     * Fills {@code structure} from a stream of at most {@code maxBytes}. Parquet's own helpers would allocate whatever a
     * damaged length asks for; no honest list or string is longer than the bytes that hold it.
     */
    static <T extends TBase<?, ?>> T read(T structure, InputStream input, long maxBytes, String what) {
        try {
            structure.read(new TCompactProtocol(new TIOStreamTransport(input), maxBytes, maxBytes));
            return structure;
        } catch (TenonException e) {
            throw e;
        } catch (TException | RuntimeException | StackOverflowError e) {
            throw new MalformedException(what + " cannot be read", e);
        }
    }

    /** A structure, and the offset in the file of the byte after it. */
    record Read<T>(T structure, long end) {}

    /** As {@link #read}, for a structure whose length is not known. */
    static <T extends TBase<?, ?>> Read<T> readAt(T structure, InputFile file, long start, long maxBytes, String what) {
        MalformedException.check(maxBytes > 0, "an offset lies outside the file");
        int limit = (int) Math.min(Integer.MAX_VALUE, maxBytes);
        InputStream rest = new BufferedInputStream(file.stream(start, start + limit), READ_BYTES);
        read(structure, rest, limit, what);
        try {
            return new Read<>(structure, start + limit - rest.available());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void write(TBase<?, ?> structure, OutputStream output) {
        try {
            structure.write(new TCompactProtocol(new TIOStreamTransport(output)));
        } catch (TException e) {
            throw new IllegalStateException(e);
        }
    }
}
