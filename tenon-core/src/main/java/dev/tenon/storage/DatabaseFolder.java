package dev.tenon.storage;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Table;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.io.LockFile;
import dev.tenon.io.OutputFile;
import dev.tenon.memory.MemoryCache;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A database's folder, as one process sees it. Guarded by its {@link Store}, except that {@link #write} runs under the commit lock.
 *
 * <p>A commit syncs the new files, and then renames a new manifest over the old: a crash leaves either state whole. A
 * process becomes the one writer at its first write, and stays so until it closes the folder. Any other process reads the
 * manifest again for each snapshot, and pins the files of its snapshots so that the writer does not remove them.
 *
 * <p>Commits stay safe even if the lock fails, because a new writer fences the old one:
 *
 * <pre>
 * a commit:      1. stage the manifest   2. check the fencing token     3. rename the staged manifest
 * a new writer:  1. remove other tokens  2. remove staged manifests     3. read the manifest
 * </pre>
 *
 * A commit that passes its step 2 has staged its manifest before the new writer's step 1. So either it is renamed before
 * the new writer reads, or it is removed and the rename fails.
 */
final class DatabaseFolder implements AutoCloseable {
    static final String MANIFEST = "tenon.manifest";
    static final String LOCK = "tenon.lock";
    static final String DATA = "tenon-data";

    private final FileStore store;
    private final String path;
    private final DataFolder data;
    private final LockFile lock;
    private final SequenceCounters sequences;

    /** The tables whose files this process has pinned; null while it pins all files. */
    private @Nullable Set<Table> pinned = Set.of();

    /** Whether the manifest last read may be an earlier release's, whose writer respects only a pin of all files. */
    private boolean olderFormat;

    private volatile boolean writer;

    /** The manifest's bytes as last read or written; empty before the first commit. */
    private volatile byte[] manifest = {};

    DatabaseFolder(FileStore store, String path, MemoryCache cache, SequenceCounters sequences) {
        this.sequences = sequences;
        this.store = store;
        this.path = path;
        this.data = new DataFolder(store, path + "/" + DATA, false, cache);
        this.lock = new LockFile(path + "/" + LOCK);
    }

    String path() {
        return path;
    }

    DataFolder data() {
        return data;
    }

    boolean isWriter() {
        return writer;
    }

    /** Stops being the writer if another process has taken over. */
    void checkWriter() {
        if (writer && !lock.isWriter()) {
            stopWriting();
        }
    }

    /** As {@link #checkWriter}, and also takes the operating system's lock again in case it was dropped. */
    void renewLock() {
        if (writer && !lock.renew()) {
            stopWriting();
        }
    }

    /** Keeps the writer from removing any file, until the next {@link #pinFilesOf}. */
    void pinAllFiles() {
        pinned = null;
        lock.pinAll();
    }

    /** Keeps the writer from removing the files of these tables, and unpins all others. */
    void pinFilesOf(Set<Table> tables) {
        if (!tables.equals(pinned)) {
            Set<String> files = filesOf(tables.stream());
            if (olderFormat && !files.isEmpty()) {
                lock.pinAll();
            } else {
                lock.pin(files);
            }
            pinned = tables;
        }
    }

    /** Reads the manifest. Empty if it is the one that this process last read or wrote. */
    Optional<Catalog> readIfChanged() {
        // A writer creates the manifest before any data file, so check in the opposite order.
        boolean hasData = manifest.length > 0 || !data.contents().isEmpty();
        Optional<byte[]> bytes = store.readAll(manifestPath());
        if (bytes.isEmpty() && hasData) {
            throw new TenonException(
                    ErrorCode.DAMAGED_FILE, "\"" + manifestPath() + "\" is missing, though the database has had data");
        } else if (bytes.isEmpty() || (manifest.length > 0 && Arrays.equals(bytes.get(), manifest))) {
            return Optional.empty();
        }
        Catalog catalog = Manifest.read(bytes.get(), manifestPath(), data);
        manifest = bytes.get();
        olderFormat = Manifest.isOlderFormat(manifest);
        return Optional.of(catalog);
    }

    /**
     * Becomes the writer, and discards the files that earlier writers left.
     *
     * @param latest reads the catalog, which no other process can change by then
     * @param inUse the versions that this process is reading
     */
    void becomeWriter(Supplier<Catalog> latest, Set<Table> inUse) {
        if (!lock.tryBecomeWriter()) {
            throw new TenonException(
                    ErrorCode.LOCKED,
                    "Another process is writing to the database in \"" + path
                            + "\"; this one can only read it until that has closed it");
        }
        List<FileRef> staged = store.list(path).stream()
                .filter(file -> DataFolder.isUnfinished(file.name()))
                .toList();
        requireLock();
        staged.forEach(file -> store.delete(file.path()));
        Catalog catalog = latest.get();
        store.createFolder(data.location().path());
        if (manifest.length == 0) {
            write(catalog);
        }
        data.discardAllBut(filesOf(Stream.concat(catalog.tables(), inUse.stream())));
        // Checking after the listing proves that it has no file of a later writer.
        requireLock();
        if (data.hasDiscarded() || !inUse.isEmpty()) {
            // A killed writer may not have synced its last rename, and the manifest before that may list these files.
            store.sync(path);
        }
        writer = true;
    }

    /**
     * Commits the catalog durably. On failure the old manifest remains; if that cannot be ensured, this process stops being
     * the writer.
     */
    void write(Catalog catalog) {
        byte[] next = Manifest.write(catalog, sequences);
        store.sync(data.location().path());
        try {
            replaceManifest(manifest, next);
        } catch (TenonException failure) {
            restore(next, failure);
            throw failure;
        }
        manifest = next;
    }

    /** Removes the discarded files that no other process has pinned. While a transaction is writing, an unfinished file may be its own. */
    void sweep(boolean writesInFlight) {
        if (writer && data.hasDiscarded() && lock.isWriter()) {
            lock.unpinned(data.discarded()).stream()
                    .filter(name -> !(writesInFlight && data.isUnfinishedAndExists(name)))
                    .forEach(data::delete);
        }
    }

    @Override
    public void close() {
        lock.close();
    }

    /**
     * Restores the old manifest if the failure came after the rename. If that fails too, the next writer works out which
     * files are in use.
     */
    private void restore(byte[] failed, TenonException failure) {
        try {
            if (manifest.length > 0 && manifestIs(failed)) {
                replaceManifest(failed, manifest);
            }
        } catch (TenonException again) {
            failure.addSuppressed(again);
            stopWriting();
        }
    }

    private void replaceManifest(byte[] expected, byte[] next) {
        try (OutputFile file = store.create(manifestPath())) {
            file.write(next, 0, next.length);
            requireLock();
            if (!manifestIs(expected)) {
                throw stepDown();
            }
            try {
                file.commit();
            } catch (TenonException failure) {
                throw lock.isWriter() ? failure : stepDown();
            }
        }
        store.sync(path);
    }

    private boolean manifestIs(byte[] bytes) {
        return Arrays.equals(store.readAll(manifestPath()).orElse(new byte[0]), bytes);
    }

    private void requireLock() {
        if (!lock.renew()) {
            throw stepDown();
        }
    }

    private TenonException stepDown() {
        stopWriting();
        return lostLock();
    }

    private static Set<String> filesOf(Stream<Table> tables) {
        return tables.filter(table -> !table.temporary())
                .flatMap(table -> ((StoredTable) table).fileNames())
                .collect(Collectors.toSet());
    }

    TenonException lostLock() {
        return new TenonException(
                ErrorCode.WRITE_CONFLICT,
                "This process has lost its lock on the database in \"" + path
                        + "\", and another may have written there; nothing was committed, so run the transaction again");
    }

    private void stopWriting() {
        writer = false;
        lock.stopWriting();
    }

    private String manifestPath() {
        return path + "/" + MANIFEST;
    }
}
