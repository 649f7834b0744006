package dev.tenon.io;

import java.io.IOException;
import java.io.InputStream;

/** An input stream whose subclasses implement only the bulk read. */
public abstract class BlockInputStream extends InputStream {
    @Override
    public abstract int read(byte[] target, int offset, int length) throws IOException;

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }
}
