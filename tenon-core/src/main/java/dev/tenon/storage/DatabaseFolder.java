package dev.tenon.storage;

import dev.tenon.catalog.Catalog;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.FileStore;
import dev.tenon.io.LockFile;
import dev.tenon.io.OutputFile;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A database on disk, as one process sees it. One thread at a time, except that {@link #write} needs no such care.
 *
 * <p>A commit syncs the new files, and then renames a new manifest over the old: a crash leaves either state whole. A
 * process becomes the one writer at its first write, and stays so until it closes the folder. Any other reads the
 * manifest anew for each statement, under a shared lock that keeps the writer from removing files meanwhile.
 */
final class DatabaseFolder implements AutoCloseable {
    private static final String MANIFEST = "tenon.manifest";
    private static final String LOCK = "tenon.lock";
    private static final String DATA = "tenon-data";

    private final FileStore store;
    private final String path;
    private final DataFolder data;
    private final LockFile lock;
    private int readers;
    private boolean writer;

    /** As it was last read or written; empty before the first commit. */
    private volatile byte[] manifest = {};

    /** Set while a failed commit may yet prove to have happened, and so to need its files. */
    private volatile boolean inDoubt;

    DatabaseFolder(FileStore store, String path) {
        this.store = store;
        this.path = path;
        this.data = new DataFolder(store, path + "/" + DATA, false);
        this.lock = new LockFile(path + "/" + LOCK);
    }

    DataFolder data() {
        return data;
    }

    boolean isWriter() {
        return writer;
    }

    void startReading() {
        lock.startReading();
        readers++;
    }

    void stopReading() {
        if (--readers == 0) {
            lock.stopReading();
        }
    }

    /** The catalog, unless it is the one that was last read or written. */
    Optional<Catalog> readIfChanged() {
        // A writer makes the manifest before any data, so look in the other order.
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
        return Optional.of(catalog);
    }

    /** Becomes the writer, and frees what a killed one left. {@code latest} reads the catalog, which nobody else can change by then. */
    void becomeWriter(Supplier<Catalog> latest) {
        if (!lock.tryBecomeWriter()) {
            throw new TenonException(
                    ErrorCode.LOCKED,
                    "Another process is writing to the database in \"" + path
                            + "\"; this one can only read it until that has closed it");
        }
        Catalog catalog = latest.get();
        store.createFolder(data.place().path());
        if (manifest.length == 0) {
            write(catalog);
        }
        Set<Holding> listed = catalog.tables()
                .flatMap(table -> ((TableVersion) table).holdings())
                .collect(Collectors.toSet());
        data.contents().stream().filter(file -> !listed.contains(file)).forEach(Holding::free);
        store.list(path).stream()
                .filter(file -> file.name().endsWith(".tmp") && DataFolder.isOwnName(file.name()))
                .forEach(file -> store.delete(file.path()));
        writer = true;
    }

    /** If it fails, the old manifest stands. */
    void write(Catalog catalog) {
        byte[] next = Manifest.write(catalog);
        store.sync(data.place().path());
        inDoubt = true;
        try {
            replaceManifest(next);
        } catch (TenonException failure) {
            restore(failure);
            throw failure;
        }
        manifest = next;
        inDoubt = false;
    }

    /** Removes the files that have been freed, unless a reader may still want them. */
    void sweep() {
        if (writer && !inDoubt && data.hasDiscarded() && !lock.hasReaders()) {
            data.sweep();
        }
    }

    @Override
    public void close() {
        lock.close();
    }

    /** The failure may have come after the rename. */
    private void restore(TenonException failure) {
        try {
            if (manifest.length > 0
                    && !Arrays.equals(store.readAll(manifestPath()).orElse(null), manifest)) {
                replaceManifest(manifest);
            }
            inDoubt = false;
        } catch (TenonException again) {
            failure.addSuppressed(again);
        }
    }

    private void replaceManifest(byte[] bytes) {
        try (OutputFile file = store.create(manifestPath())) {
            file.write(bytes, 0, bytes.length);
            file.commit();
        }
        store.sync(path);
    }

    private String manifestPath() {
        return path + "/" + MANIFEST;
    }
}
