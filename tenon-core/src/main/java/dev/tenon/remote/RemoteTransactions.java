package dev.tenon.remote;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.Cancellation;
import dev.tenon.io.TemporaryFiles;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryCache;
import dev.tenon.spill.ChunkStore;
import dev.tenon.spill.SpillFile;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One statement's transactions on attached servers: one for each server that it reads, begun at first use. Thread-safe. */
public final class RemoteTransactions implements AutoCloseable {
    /** The most restarts for a table that keeps being replaced; after that the statement fails. */
    private static final int MAX_STALE_SNAPSHOTS = 3;

    private final Cancellation cancellation;
    private final @Nullable Spilling spilling;
    private final boolean looksUpKeys;
    private final Map<Object, RemoteTransaction> byServer = new HashMap<>();
    private final DecimalScales scales = new DecimalScales();
    private @Nullable SpillFile file;
    private @Nullable ChunkStore buffer;
    private int staleSnapshots;
    private boolean stale;

    private record Spilling(MemoryAccount memory, TemporaryFiles files) {}

    /** @param looksUpKeys false on a cluster, whose tasks have no connection for an index join */
    public RemoteTransactions(
            Cancellation cancellation, MemoryAccount memory, TemporaryFiles files, boolean looksUpKeys) {
        this.cancellation = cancellation;
        this.spilling = new Spilling(memory, files);
        this.looksUpKeys = looksUpKeys;
    }

    /** For listing tables and columns outside a statement. It holds no connection between calls. */
    RemoteTransactions(Cancellation cancellation) {
        this.cancellation = cancellation;
        this.spilling = null;
        this.looksUpKeys = true;
    }

    /**
     * After a failure, whether to bind and run the statement again, with a new snapshot or other {@linkplain DecimalScales
     * types}.
     */
    public synchronized boolean takeRetry() {
        boolean again = stale && ++staleSnapshots <= MAX_STALE_SNAPSHOTS;
        stale = false;
        return scales.takeChange() || again;
    }

    /** Whether a value of these fields may make the statement start again with other {@linkplain DecimalScales types}. */
    public static boolean mayChangeType(TableSource source, Collection<Integer> fields) {
        return fields.stream().anyMatch(source::hasProvisionalType);
    }

    /** Ends the transactions. A later use begins new ones. */
    @Override
    public void close() {
        takeAll().forEach(RemoteTransaction::close);
        synchronized (this) {
            buffer = null;
            if (file != null) {
                file.close();
            }
        }
    }

    /** Attachments of the same server share a transaction if they have the same login and options. */
    synchronized RemoteTransaction on(ConnectionPool pool) {
        return byServer.computeIfAbsent(pool.server().identity(), unused -> new RemoteTransaction(this, pool));
    }

    Cancellation cancellation() {
        return cancellation;
    }

    boolean keepsSnapshots() {
        return spilling != null;
    }

    boolean looksUpKeys() {
        return looksUpKeys;
    }

    MemoryCache cache() {
        return spilling == null
                ? MemoryCache.STANDALONE
                : spilling.memory().budget().cache();
    }

    DecimalScales scales() {
        return scales;
    }

    synchronized void snapshotIsStale() {
        stale = true;
    }

    /** The spillable buffer for rows that were read ahead, to free a connection or to determine their types. */
    public synchronized ChunkStore buffer() {
        if (buffer == null) {
            Spilling room = requireNonNull(spilling);
            file = new SpillFile(room.files());
            buffer = new ChunkStore(
                    room.memory().reserve("rows of an attached table"), file, Long.MAX_VALUE, (rows, bytes) -> {});
            room.memory().register(buffer);
        }
        return buffer;
    }

    private synchronized List<RemoteTransaction> takeAll() {
        List<RemoteTransaction> all = List.copyOf(byServer.values());
        byServer.clear();
        return all;
    }
}
