package dev.tenon.execute.pipeline;

import dev.tenon.spill.Chunk;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Random access to the rows of a list of chunks, which may have spilled. Read-only, and shared by threads. */
public final class ChunkedRows implements RandomAccessRows {
    private final List<Chunk> chunks;
    private final List<Type> types;
    /** The number of each chunk's first row, and then the number of rows. */
    private final int[] starts;

    public ChunkedRows(List<Chunk> chunks, List<Type> types) {
        this.chunks = chunks;
        this.types = types;
        this.starts = new int[chunks.size() + 1];
        for (int index = 0; index < chunks.size(); index++) {
            starts[index + 1] =
                    Capacity.checked((long) starts[index] + chunks.get(index).rows());
        }
    }

    @Override
    public int size() {
        return starts[chunks.size()];
    }

    @Override
    public long bytes() {
        return Chunk.bytes(chunks);
    }

    @Override
    public Cursor newCursor() {
        return new ChunkCursor();
    }

    @Override
    public void release() {
        chunks.forEach(Chunk::free);
    }

    /** Caches the last chunk that it read, since reads are mostly sequential. */
    private final class ChunkCursor implements Cursor {
        private int current = -1;
        private Batch batch = Batch.EMPTY;

        @Override
        public Batch read(int first, int count, Scratch scratch) {
            Batch head = upToEndOfChunk(first, count, scratch);
            if (head.size() == count) {
                return head;
            }
            List<Batch> parts = new ArrayList<>(List.of(head));
            for (int done = head.size();
                    done < count;
                    done += parts.get(parts.size() - 1).size()) {
                parts.add(upToEndOfChunk(first + done, count - done, scratch));
            }
            return Batch.concatenate(types, parts);
        }

        @Override
        public int contiguousRows(int first, int count) {
            return Math.min(count, starts[chunkOf(first) + 1] - first);
        }

        private int chunkOf(int row) {
            int found = Arrays.binarySearch(starts, row);
            return found >= 0 ? found : -found - 2;
        }

        private Batch upToEndOfChunk(int first, int count, Scratch scratch) {
            int index = chunkOf(first);
            if (index != current) {
                batch = chunks.get(index).read();
                current = index;
            }
            return batch.slice(first - starts[index], Math.min(count, starts[index + 1] - first), scratch);
        }
    }
}
