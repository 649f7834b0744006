package dev.tenon.format;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.FilePaths;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.type.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/**
 * Atomically replaces the files of some partitions under one root, even if the process is killed.
 *
 * <p>New files are written to a hidden staging folder, so several updates can run at once. They commit one at a time,
 * under a lock on the root, through a {@link CopyJournal}. Each also locks its staging folder, so that an unlocked one
 * is known to be a dead process's.
 */
final class FolderUpdate implements AutoCloseable {
    private static final String ROOT_LOCK = ".tenon-lock";
    private static final String STAGING_LOCK_SUFFIX = ".lock";

    /** A commit only renames and syncs files, which takes a few seconds for thousands of partitions. */
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(60);

    private static final Duration LOCK_RETRY = Duration.ofMillis(5);

    private final FileStore store;
    private final String root;
    private final List<Field> keys;
    private final String staging = CopyJournal.STAGING_PREFIX + UUID.randomUUID();
    private final FileStore.Lock stagingLock;
    private final List<String> newFiles = new ArrayList<>();

    /** Whether the root was made for this update, which has not committed. */
    private boolean ownsRoot;

    /** Whether the staging folder may hold old files that a rollback has yet to restore. */
    private boolean journaled;

    /** {@code keys} are the partition columns. */
    FolderUpdate(FileStore store, String root, List<Field> keys) {
        this.store = store;
        this.root = root;
        this.keys = keys;
        this.ownsRoot = !store.exists(root);
        store.createFolder(root);
        this.stagingLock = lock(store, FilePaths.child(root, staging + STAGING_LOCK_SUFFIX));
    }

    /** Rolls back the update of a process that died while it was committing, if there is one. */
    static void recover(FileStore store, String root) {
        if (CopyJournal.existsIn(store, root)) {
            withRootLock(store, root, () -> {});
        }
    }

    /** Makes the staging folder, and returns a path in it for a file that is never committed. */
    String open() {
        String canonical = store.canonicalPath(root);
        FolderMarkers markers = new FolderMarkers(store, Map.of());
        PartitionFolders.requirePlain(markers, FilePaths.child(canonical, staging));
        store.createFolder(FilePaths.child(root, staging));
        return FilePaths.child(root, staging + "/trial");
    }

    /** Where to write the file that is to have this path under the root. Thread-safe. */
    synchronized String stage(String path) {
        newFiles.add(path);
        return FilePaths.child(root, staging + "/" + CopyJournal.stagedName(newFiles.size() - 1));
    }

    synchronized void commit() {
        store.sync(FilePaths.child(root, staging));
        withRootLock(store, root, this::replaceFiles);
        ownsRoot = false;
    }

    @Override
    public synchronized void close() {
        try (stagingLock) {
            if (!journaled) {
                bestEffort(() -> removeStaging(store, root, staging));
            }
        }
        if (ownsRoot && store.list(root).isEmpty()) {
            bestEffort(() -> store.delete(root));
        }
    }

    private void replaceFiles() {
        // An update of a folder above or beneath this one takes another lock. Each writes its journal before it looks
        // for the other's, so at least one of the two sees the other.
        CopyJournal journal = new CopyJournal(store, root, staging, List.of(), List.of());
        journaled = true;
        try {
            journal.write();
            String canonical = store.canonicalPath(root);
            if (!FilePaths.parent(canonical).equals(canonical)) {
                CopyJournal.requireNone(new FolderMarkers(store, Map.of()), FilePaths.parent(canonical));
            }
            journal = new CopyJournal(
                    store, root, staging, new PartitionFolders(store, root, keys).filesReplacedBy(newFiles), newFiles);
            journal.write();
            journal.apply();
            journaled = false;
        } catch (RuntimeException failure) {
            try {
                if (!CopyJournal.existsIn(store, root) && !journal.newFiles().isEmpty()) {
                    journal.write();
                }
                journal.rollBack();
                journaled = false;
            } catch (RuntimeException next) {
                failure.addSuppressed(next);
            }
            throw failure;
        } finally {
            if (!journaled) {
                bestEffort(journal::removeEmptyFolders);
            }
        }
    }

    /** Runs the work as the only writer of the root, after clearing away what dead processes left there. */
    private static void withRootLock(FileStore store, String root, Runnable work) {
        FileStore.Lock lock = lock(store, FilePaths.child(root, ROOT_LOCK));
        try (lock) {
            CopyJournal.read(store, root).ifPresent(journal -> {
                journal.rollBack();
                bestEffort(journal::removeEmptyFolders);
            });
            bestEffort(() -> removeAbandonedStaging(store, root));
            work.run();
        }
    }

    private static void removeAbandonedStaging(FileStore store, String root) {
        store.list(root).stream()
                .map(entry -> entry.name().replace(STAGING_LOCK_SUFFIX, ""))
                .filter(CopyJournal.STAGING_NAME.asMatchPredicate())
                .distinct()
                .forEach(name -> store.tryLock(FilePaths.child(root, name + STAGING_LOCK_SUFFIX))
                        .ifPresent(lock -> {
                            try (lock) {
                                removeStaging(store, root, name);
                            }
                        }));
    }

    private static void removeStaging(FileStore store, String root, String name) {
        String folder = FilePaths.child(root, name);
        boolean isLink = store.exists(folder)
                && !store.canonicalPath(folder).equals(FilePaths.child(store.canonicalPath(root), name));
        if (!isLink && store.exists(folder)) {
            store.list(folder).stream().map(FileRef::path).forEach(store::delete);
        }
        store.delete(folder);
    }

    private static FileStore.Lock lock(FileStore store, String path) {
        long deadline = System.nanoTime() + LOCK_TIMEOUT.toNanos();
        Optional<FileStore.Lock> lock = store.tryLock(path);
        while (lock.isEmpty() && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(LOCK_RETRY.toNanos());
            lock = store.tryLock(path);
        }
        return lock.orElseThrow(() -> new TenonException(
                ErrorCode.LOCKED,
                "Another COPY holds \"%s\"; try again, or remove that file if no COPY to its folder is running"
                        .formatted(path)));
    }

    private static void bestEffort(Runnable removal) {
        try {
            removal.run();
        } catch (TenonException refused) {
            // What is left is hidden or empty, and affects neither the outcome nor readers.
        }
    }
}
