package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Table;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryBudget;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one database, or the temporary ones of a session, over time: the last committed catalog, the one
 * transaction that may be writing, and the snapshots that are being read. What a version of a table holds is freed when
 * none of those has it. Thread-safe.
 */
public final class Store implements AutoCloseable {
    /** How long a writer waits for an open transaction, which may be its own thread's, or forgotten. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(10);

    private static final long CANCEL_POLL_MILLIS = 50;

    private final MemoryBudget memory;
    private final @Nullable DatabaseFolder folder;

    /** Each says whether it holds the folder's lock for readers. */
    private final Map<Snapshot, Boolean> snapshots = new HashMap<>();

    /** Versions that may have left the catalog. */
    private final Set<TableVersion> retired = new HashSet<>();

    private Catalog committed = Catalog.EMPTY;
    private @Nullable Transaction writer;
    private @Nullable ScratchFolder scratch;

    /** A temporary database, or a session's temporary tables. */
    public Store(MemoryBudget memory) {
        this.memory = memory;
        this.folder = null;
    }

    /** The database in a folder that exists, and that this process has not opened yet. */
    public Store(MemoryBudget memory, FileStore files, String path) {
        this.memory = memory;
        DatabaseFolder opened = new DatabaseFolder(files, path);
        try {
            committed = opened.readIfChanged().orElse(Catalog.EMPTY);
        } catch (RuntimeException failure) {
            opened.close();
            throw failure;
        }
        this.folder = opened;
    }

    /** What tables in memory and running statements share. */
    public MemoryBudget memory() {
        return memory;
    }

    public boolean hasFolder() {
        return folder != null;
    }

    /** That of its folder. */
    public Optional<String> path() {
        return Optional.ofNullable(folder).map(DatabaseFolder::path);
    }

    /** What has been committed. */
    public synchronized Snapshot snapshot() {
        if (folder != null) {
            folder.checkWriter();
            lockSnapshots(folder);
        }
        Snapshot guard = pin(committed);
        // While a transaction writes, even to registered tables alone, the catalog is its to replace.
        if (folder == null || folder.isWriter() || writer != null) {
            return guard;
        }
        try (guard) {
            return pin(refresh());
        }
    }

    /** Where the files of a table go. */
    public synchronized DataFolder dataFolder(boolean temporary, Path temporaryDirectory) {
        if (folder != null && !temporary) {
            return folder.data();
        }
        if (scratch == null) {
            scratch = new ScratchFolder(temporaryDirectory);
        }
        return scratch.data();
    }

    /** Frees what only these versions hold, once nobody reads them. */
    public synchronized void retire(Collection<? extends Table> versions) {
        versions.forEach(version -> retired.add((TableVersion) version));
        collect();
    }

    /** Its transactions and snapshots are over. */
    @Override
    public synchronized void close() {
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

    synchronized Snapshot pin(Catalog catalog) {
        boolean locks = folder != null && (!folder.isWriter() || isReadUnderLock(catalog));
        if (folder != null && locks) {
            folder.startReading();
        }
        Snapshot snapshot = new Snapshot(this, catalog);
        snapshots.put(snapshot, locks);
        return snapshot;
    }

    synchronized void release(Snapshot snapshot) {
        if (Boolean.TRUE.equals(snapshots.remove(snapshot))) {
            requireNonNull(folder).stopReading();
        }
        collect();
    }

    /** Waits until the transaction is the writer, of the folder too if it is to write there, and returns what has been committed. */
    synchronized Snapshot admit(Transaction transaction, boolean durable, Cancellation cancellation) {
        long deadline = System.nanoTime() + MAX_WAIT.toNanos();
        while (writer != null && !writer.equals(transaction)) {
            cancellation.check();
            if (!writer.isExplicit()) {
                deadline = System.nanoTime() + MAX_WAIT.toNanos();
            } else if (System.nanoTime() - deadline > 0) {
                throw new TenonException(
                        ErrorCode.LOCKED,
                        "Another session's transaction is writing, and has not ended within " + MAX_WAIT.toSeconds()
                                + " s; there is one writer at a time");
            }
            try {
                wait(CANCEL_POLL_MILLIS);
            } catch (InterruptedException interrupt) {
                Thread.currentThread().interrupt();
                throw new TenonException(ErrorCode.CANCELLED, "The statement's thread was interrupted", interrupt);
            }
        }
        if (durable && folder != null) {
            folder.renewLock();
            lockSnapshots(folder);
            if (!folder.isWriter()) {
                folder.becomeWriter(this::refresh);
            }
        }
        Snapshot latest = snapshot();
        writer = transaction;
        return latest;
    }

    /** Only the writer calls this, so the slow part needs no lock. */
    void commit(Catalog base, Catalog next, boolean durable) {
        synchronized (this) {
            if (!base.equals(committed)) {
                throw conflict();
            }
        }
        if (durable && folder != null) {
            folder.write(next);
        }
        synchronized (this) {
            committed = next;
        }
    }

    static TenonException conflict() {
        return new TenonException(
                ErrorCode.WRITE_CONFLICT,
                "Another writer has changed what this transaction has read; ROLLBACK, and run it again");
    }

    synchronized void dismiss(Transaction transaction) {
        if (transaction.equals(writer)) {
            writer = null;
            notifyAll();
        }
    }

    /** Takes up what another process has committed. A registered table gives way if that has taken its name or dropped its schema. */
    private Catalog refresh() {
        Catalog before = committed;
        requireNonNull(folder).readIfChanged().ifPresent(stored -> {
            committed = stored;
            // A table has changed if it is another object.
            stored.tables()
                    .forEach(table -> before.find(table.name())
                            .filter(old -> Manifest.listsAlike(old, (StoredTable) table))
                            .ifPresent(old -> committed = committed.with(old)));
            before.relations()
                    .filter(relation -> relation.temporary()
                            && stored.hasSchema(relation.name().schema())
                            && stored.find(relation.name()).isEmpty())
                    .forEach(relation -> committed = committed.with(relation));
            retire(before.tables().filter(Table::temporary).toList());
        });
        return committed;
    }

    /** A process that is no longer the writer needs the readers' lock for what it began to read as the writer. */
    private void lockSnapshots(DatabaseFolder shared) {
        if (!shared.isWriter()) {
            snapshots.replaceAll((snapshot, locked) -> {
                if (!locked) {
                    shared.startReading();
                }
                return true;
            });
        }
    }

    /** What was read before this process became the writer may list files that another has since dropped. */
    private boolean isReadUnderLock(Catalog catalog) {
        return snapshots.entrySet().stream()
                .anyMatch(held -> held.getValue() && held.getKey().catalog().equals(catalog));
    }

    private void collect() {
        if (!retired.isEmpty()) {
            Set<Table> live = Stream.concat(
                            committed.tables(), snapshots.keySet().stream().flatMap(Snapshot::tables))
                    .collect(Collectors.toSet());
            List<TableVersion> dead =
                    retired.stream().filter(version -> !live.contains(version)).toList();
            dead.forEach(retired::remove);
            committed.tables().forEach(retired::remove);
            // Only versions of one table share anything.
            Set<String> names =
                    dead.stream().map(version -> version.name().name()).collect(Collectors.toSet());
            Set<StorageResource> unused =
                    dead.stream().flatMap(TableVersion::resources).collect(Collectors.toCollection(LinkedHashSet::new));
            live.stream()
                    .filter(table -> names.contains(table.name().name()))
                    .flatMap(table -> ((TableVersion) table).resources())
                    .forEach(unused::remove);
            unused.forEach(StorageResource::free);
        }
        if (folder != null) {
            folder.sweep();
        }
        if (scratch != null) {
            scratch.data().sweep();
        }
    }
}
