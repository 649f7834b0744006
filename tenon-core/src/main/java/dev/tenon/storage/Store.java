package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Sequence;
import dev.tenon.catalog.Table;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryBudget;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The multi-version store of one database, or of one session's temporary tables: the committed catalog, the open snapshots, and
 * the locks of the {@link Transaction}s that write. Thread-safe.
 *
 * <p>Lock order: the {@link SequenceCounters}, {@link #commitLock}, this object, the {@link LockManager}.
 */
public final class Store implements AutoCloseable {
    private final MemoryBudget memory;
    private final @Nullable DatabaseFolder folder;
    private final LockManager locks = new LockManager();
    private final SequenceCounters sequences = new SequenceCounters();
    private final VersionCollector versions = new VersionCollector();

    /** Serializes commits. It is separate so that no snapshot waits while a manifest is written. */
    private final Object commitLock = new Object();

    private Catalog committed = Catalog.EMPTY;
    private boolean writingManifest;

    /** How many times this process has become the folder's writer. */
    private long epoch;

    private @Nullable ScratchFolder scratch;

    /** A database without a folder, or a session's temporary tables. */
    public Store(MemoryBudget memory) {
        this.memory = memory;
        this.folder = null;
    }

    /** The database in a folder that exists, and that this process has not opened yet. */
    public Store(MemoryBudget memory, FileStore files, String path) {
        this.memory = memory;
        DatabaseFolder opened = new DatabaseFolder(files, path, memory.cache(), sequences);
        try {
            committed = opened.readIfChanged().orElse(Catalog.EMPTY);
        } catch (RuntimeException failure) {
            opened.close();
            throw failure;
        }
        this.folder = opened;
    }

    /** The budget that in-memory tables and running statements share. */
    public MemoryBudget memory() {
        return memory;
    }

    public boolean hasFolder() {
        return folder != null;
    }

    /** The path of the database's folder. */
    public Optional<String> path() {
        return Optional.ofNullable(folder).map(DatabaseFolder::path);
    }

    /** The latest committed catalog, by this process or another. */
    public synchronized Snapshot snapshot() {
        if (folder != null) {
            folder.checkWriter();
        }
        if (folder == null || folder.isWriter() || writingManifest) {
            return pin(committed);
        }
        // Which files the snapshot needs is known only after the manifest is read.
        folder.pinAllFiles();
        try {
            refresh();
            return pin(committed);
        } finally {
            collect();
        }
    }

    /** The folder for the files of a table. */
    public synchronized DataFolder dataFolder(boolean temporary, Path temporaryDirectory) {
        if (folder != null && !temporary) {
            return folder.data();
        }
        if (scratch == null) {
            scratch = new ScratchFolder(temporaryDirectory, memory.cache());
        }
        return scratch.data();
    }

    /** Takes so many values of a sequence for good, and returns the index of the first. */
    public long draw(Sequence sequence, int count) {
        if (folder == null || sequence.temporary()) {
            return sequences.draw(sequence, count, () -> {});
        }
        long writtenIn = becomeWriter(OptionalLong.empty());
        Sequence latest;
        synchronized (this) {
            latest = committed.find(sequence.name()).orElse(null) instanceof Sequence stored
                            && stored.id().equals(sequence.id())
                    ? stored
                    : sequence;
        }
        return sequences.draw(latest, count, () -> rewriteManifest(writtenIn));
    }

    private void rewriteManifest(long writtenIn) {
        commit(ChangeSet.between(Catalog.EMPTY, Catalog.EMPTY), catalog -> true, OptionalLong.of(writtenIn));
    }

    /** Frees the files and memory that only these versions have, once no snapshot reads them. */
    public synchronized void retire(Collection<? extends Table> tables) {
        versions.retire(tables.stream());
        collect();
    }

    /** All its transactions and snapshots must have ended. */
    @Override
    public void close() {
        try {
            if (sequences.release() && folder != null && folder.isWriter()) {
                rewriteManifest(becomeWriter(OptionalLong.empty()));
            }
        } finally {
            closeFiles();
        }
    }

    private synchronized void closeFiles() {
        List<Table> temporary = committed
                .tables()
                .filter(table -> folder == null || table.temporary())
                .toList();
        temporary.forEach(table -> committed = committed.without(table.name()));
        try (folder) {
            retire(temporary);
        } finally {
            if (scratch != null) {
                scratch.close();
                scratch = null;
            }
        }
    }

    LockManager locks() {
        return locks;
    }

    /** Each stored file of the catalog must be in an open snapshot already, or be the caller's own. */
    synchronized Snapshot pin(Catalog catalog) {
        Snapshot snapshot = new Snapshot(this, catalog);
        versions.add(snapshot);
        return snapshot;
    }

    synchronized void release(Snapshot snapshot) {
        versions.remove(snapshot);
        collect();
    }

    /**
     * Makes this process the folder's writer, and returns the current epoch. Each new writer removes uncommitted files, so a
     * transaction can commit only in the epoch in which it began to write them.
     *
     * @param required the epoch of the caller's earlier writes
     */
    long becomeWriter(OptionalLong required) {
        synchronized (this) {
            if (folder != null) {
                folder.renewLock();
                requireEpoch(folder, required);
            }
            if (folder == null || folder.isWriter()) {
                return epoch;
            }
        }
        synchronized (commitLock) {
            synchronized (this) {
                requireEpoch(folder, required);
                if (!folder.isWriter()) {
                    folder.becomeWriter(this::refresh, versions.pinned());
                    // An earlier writer may have replaced these, and their files are now this one's to remove.
                    versions.retire(versions.pinned().stream().filter(table -> !table.temporary()));
                    epoch++;
                }
                return epoch;
            }
        }
    }

    /**
     * Applies the changes to the latest catalog, if that passes the transaction's validation.
     *
     * @param writtenIn the epoch of the changes; empty if they are all to temporary tables
     */
    void commit(ChangeSet changes, Predicate<Catalog> validation, OptionalLong writtenIn) {
        synchronized (commitLock) {
            Catalog next;
            synchronized (this) {
                if (!validation.test(committed)) {
                    throw Transaction.conflict();
                }
                next = changes.applyTo(committed);
                if (folder == null || writtenIn.isEmpty()) {
                    install(next);
                    return;
                }
                requireEpoch(folder, writtenIn);
                writingManifest = true;
            }
            try {
                folder.write(next);
                install(next);
            } finally {
                synchronized (this) {
                    writingManifest = false;
                }
            }
        }
    }

    private synchronized void install(Catalog next) {
        versions.retire(committed.tablesNotIn(next));
        committed = next;
    }

    private void requireEpoch(DatabaseFolder shared, OptionalLong required) {
        if (required.isPresent() && (required.getAsLong() != epoch || !shared.isWriter())) {
            throw shared.lostLock();
        }
    }

    /** Reads what another process has committed. A registered table is dropped if that has taken its name or dropped its schema. */
    private Catalog refresh() {
        Catalog before = committed;
        requireNonNull(folder).readIfChanged().ifPresent(stored -> {
            committed = stored;
            // Reuse unchanged tables: conflict checks compare by identity.
            stored.tables()
                    .forEach(table -> before.find(table.name())
                            .filter(old -> Manifest.hasSameEntry(old, (StoredTable) table))
                            .ifPresent(old -> committed = committed.with(old)));
            before.relations()
                    .filter(relation -> relation.temporary()
                            && stored.hasSchema(relation.name().schema())
                            && stored.find(relation.name()).isEmpty())
                    .forEach(relation -> committed = committed.with(relation));
            versions.retire(before.tables().filter(Table::temporary));
        });
        return committed;
    }

    private void collect() {
        versions.collect(committed);
        if (folder != null) {
            // Only the writer removes files, and it knows its own snapshots.
            folder.pinFilesOf(folder.isWriter() ? Set.of() : versions.pinned());
            folder.sweep(locks.hasHolders());
        }
        if (scratch != null) {
            scratch.data().sweep();
        }
    }
}
