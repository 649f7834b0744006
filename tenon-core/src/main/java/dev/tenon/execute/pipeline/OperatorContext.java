package dev.tenon.execute.pipeline;

import dev.tenon.function.Environment;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.Reservation;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.spill.ChunkStore;
import dev.tenon.spill.SpillFile;
import dev.tenon.vector.BatchSplitter;

/**
 * What the operators of one plan node run with: the query's settings, memory, spill file and scheduler, and the node's profile.
 */
public record OperatorContext(
        Settings settings,
        Environment environment,
        MemoryAccount memory,
        SpillFile spillFile,
        Scheduler scheduler,
        OperatorProfile profile) {
    /**
     * Several operators of several queries have buffers at once, and together they must fit in the unpinnable part of the
     * limit.
     */
    private static final int BUFFERS_PER_LIMIT = 32;

    /** A thread's structure is one array per column. G1 does not move huge arrays, so a larger one may find no contiguous room. */
    private static final long MAX_THREAD_SHARE = Runtime.getRuntime().maxMemory() / 8;

    /** A thread holds a row in its page, batch, spill buffer and chunk, and these are to take a small part of the limit. */
    private static final int COPIES_PER_THREAD = 32;

    public int batchSize() {
        return settings.get(Setting.BATCH_SIZE);
    }

    /** An empty reservation, which counts towards the node's peak. */
    public Reservation reserve(String purpose) {
        return memory.reserve(purpose, profile::memoryChanged);
    }

    /** A store for batches, which spills when memory is short. */
    public ChunkStore newStore(String purpose) {
        return newStore(purpose, Long.MAX_VALUE);
    }

    /** As {@link #newStore(String)}, and it also spills whatever is past {@code residentLimit} bytes. */
    public ChunkStore newStore(String purpose, long residentLimit) {
        ChunkStore store = new ChunkStore(reserve(purpose), spillFile, residentLimit, new ChunkStore.Listener() {
            @Override
            public void spilled(int rows, int bytes) {
                profile.add(Counter.ROWS_SPILLED, rows);
                profile.add(Counter.BYTES_SPILLED, bytes);
            }

            @Override
            public void added(long rowBytes) {
                limitThreadsFor(rowBytes);
            }
        });
        memory.register(store);
        return store;
    }

    /** Runs the rest of the query on no more threads than can each work on a row of this size at once. */
    public void limitThreadsFor(long rowBytes) {
        if (rowBytes > BatchSplitter.MAX_STRING_BYTES) {
            scheduler.limitThreads(
                    (int) Math.min(Integer.MAX_VALUE, memory.budget().limit() / COPIES_PER_THREAD / rowBytes));
        }
    }

    /** The size of buffer that one thread may reserve without checking that memory is available. */
    public long bufferBytes() {
        return memory.budget().limit() / BUFFERS_PER_LIMIT / scheduler.threads();
    }

    /** How much each thread can expect to pin at the moment, for a partition or block that it processes alone. */
    public long threadShare() {
        return Math.max(
                bufferBytes(), Math.min(MAX_THREAD_SHARE, memory.budget().fairShareBytes() / scheduler.threads()));
    }

    /** Reserves room for an optional structure, if there is any. One no larger than a buffer is always allowed. */
    public boolean tryPin(Reservation reservation, long bytes) {
        return bytes <= bufferBytes() || reservation.tryPin(bytes);
    }

    /** An event whose run time counts towards the node's. */
    public PipelineEvent event(Runnable work) {
        return PipelineEvent.of(() -> {
            long start = System.nanoTime();
            work.run();
            profile.add(Counter.TIME, System.nanoTime() - start);
        });
    }
}
