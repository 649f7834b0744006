package dev.tenon.execute.pipeline;

import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are pinned in memory until their query is suspended, and are read from disk afterwards. Cursors follow the move. */
public final class UnloadableRows implements RandomAccessRows {
    private final List<Type> types;
    private final OperatorContext context;
    private volatile RandomAccessRows rows;
    private @Nullable List<Chunk> unloaded;

    /** Takes over the rows, and releases them when they have been written. */
    public UnloadableRows(RandomAccessRows rows, List<Type> types, OperatorContext context) {
        this.rows = rows;
        this.types = types;
        this.context = context;
    }

    /** Rows that are unloaded whenever the query is suspended. */
    public static RandomAccessRows untilSuspended(RandomAccessRows rows, List<Type> types, OperatorContext context) {
        UnloadableRows unloadable = new UnloadableRows(rows, types, context);
        context.scheduler().onSuspend(unloadable::unload);
        return unloadable;
    }

    /** Writes the rows to disk, the first time, and gives their chunks. No cursor may be reading. */
    public List<Chunk> unload() {
        if (unloaded == null) {
            ChunkStore store = context.newStore("the rows of a suspended query", 0);
            Cursor cursor = rows.newCursor();
            List<Chunk> chunks = new ArrayList<>();
            Parallel.SERIAL.forRanges(
                    rows.size(),
                    Math.min(Settings.DEFAULTS.get(Setting.BATCH_SIZE), Batch.rowsThatFit(rows.size(), rows.bytes())),
                    (from, to) -> store.addCopy(cursor.read(from, to - from, Scratch.HEAP), chunks::add));
            rows.release();
            rows = new ChunkedRows(chunks, types);
            unloaded = chunks;
        }
        return unloaded;
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public long bytes() {
        return rows.bytes();
    }

    @Override
    public Cursor newCursor() {
        return new Cursor() {
            private @Nullable Cursor onDisk;

            @Override
            public Batch read(int first, int count, Scratch scratch) {
                return cursor().read(first, count, scratch);
            }

            @Override
            public int contiguousRows(int first, int count) {
                return cursor().contiguousRows(first, count);
            }

            /** A cursor into memory is not kept, as it would keep the rows reachable. */
            private Cursor cursor() {
                if (onDisk == null && rows instanceof ChunkedRows) {
                    onDisk = rows.newCursor();
                }
                return onDisk == null ? rows.newCursor() : onDisk;
            }
        };
    }

    @Override
    public void release() {
        rows.release();
        rows = RandomAccessRows.NONE;
        unloaded = List.of();
    }
}
