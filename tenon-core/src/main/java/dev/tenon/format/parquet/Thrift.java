package dev.tenon.format.parquet;

import dev.tenon.error.TenonException;
import java.io.InputStream;
import java.io.OutputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Reads and writes Parquet's footers and page headers. */
final class Thrift {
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

    static void write(TBase<?, ?> structure, OutputStream output) {
        try {
            structure.write(new TCompactProtocol(new TIOStreamTransport(output)));
        } catch (TException e) {
            throw new IllegalStateException(e);
        }
    }
}
