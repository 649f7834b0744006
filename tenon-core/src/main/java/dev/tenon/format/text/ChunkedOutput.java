package dev.tenon.format.text;

import dev.tenon.format.common.ByteSink;
import dev.tenon.io.OutputFile;
import dev.tenon.memory.Reservation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Buffers encoded text in small reserved chunks until it can be written to the file. One growing array would need up to three
 * times the text's size. Each chunk is compressed by itself. For one thread at a time.
 */
public final class ChunkedOutput {
    /** Many times gzip's window, so that separate members compress nearly as well as one. */
    private static final int CHUNK_BYTES = 256 << 10;

    private final Reservation memory;
    private final TextCompression compression;
    private final List<byte[]> chunks = new ArrayList<>();
    private ByteSink open = new ByteSink();

    public ChunkedOutput(Reservation memory, TextCompression compression) {
        this.memory = memory;
        this.compression = compression;
    }

    public void write(int value) {
        if (open.size() == CHUNK_BYTES) {
            endChunk();
        }
        open.write(value);
    }

    public void write(byte[] bytes, int offset, int length) {
        int done = 0;
        for (int room = CHUNK_BYTES - open.size(); length - done > room; room = CHUNK_BYTES) {
            open.write(bytes, offset + done, room);
            done += room;
            endChunk();
        }
        open.write(bytes, offset + done, length - done);
    }

    /** Call it after the last write. */
    public ChunkedOutput finish() {
        endChunk();
        open = new ByteSink();
        return this;
    }

    /** Writes the chunks and releases their memory. */
    public void drainTo(OutputFile file) {
        for (byte[] chunk : chunks) {
            file.write(chunk, 0, chunk.length);
            memory.shrink(chunk.length);
        }
        chunks.clear();
    }

    private void endChunk() {
        ByteSink bytes = compression.compress(open);
        memory.grow(bytes.size());
        chunks.add(Arrays.copyOf(bytes.array(), bytes.size()));
        open.resize(0);
    }
}
