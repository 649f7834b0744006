package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.CatalogKey;
import dev.tenon.catalog.Table;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.util.Collection;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A serializable transaction on one {@link Store}: one statement, or those from BEGIN to COMMIT. One statement uses it at a time.
 *
 * <p>Until its first write it reads one snapshot, takes no locks, and only records its reads. From then on each statement
 * {@linkplain LockManager locks} what it reads and writes, and the transaction is rebased: its changes are applied to the latest
 * committed catalog. A rebase, like the commit, is refused if anything that the transaction has read has changed. So a writer
 * behaves as if it ran at the moment of its commit, and a reader as if at the moment of its snapshot.
 */
public final class Transaction {
    private final Store store;
    private final boolean explicit;
    private final LockManager.Owner locks;

    /** Includes the exclusive keys that it has written. */
    private final Set<CatalogKey> reads = new HashSet<>();

    /** The committed catalog that it started from, or was last rebased on. */
    private Catalog base = Catalog.EMPTY;

    /** The base with its own changes; null before its first statement. */
    private @Nullable Snapshot current;

    private boolean holdsLocks;

    /** The {@linkplain Store#becomeWriter epoch} of its first change that must reach the database's folder. */
    private OptionalLong epoch = OptionalLong.empty();

    /** The conflict after which it can neither write nor commit. */
    private @Nullable TenonException abortedBy;

    public Transaction(Store store, boolean explicit) {
        this.store = store;
        this.explicit = explicit;
        this.locks = new LockManager.Owner(explicit);
    }

    public Store store() {
        return store;
    }

    public Catalog catalog() {
        if (current == null) {
            current = store.snapshot();
            base = current.catalog();
        }
        return current.catalog();
    }

    /** Pins the catalog for one statement, whose result may outlive the transaction. */
    public Snapshot snapshot() {
        return store.pin(catalog());
    }

    /** Call before each statement of an explicit transaction, so that a writer resolves names in the latest catalog. */
    public void startStatement() {
        if (holdsLocks) {
            store.locks().statementStarted(locks);
            if (!rebase()) {
                abort(conflict());
            }
        }
    }

    public void endStatement() {
        if (holdsLocks) {
            store.locks().statementEnded(locks);
        }
    }

    /**
     * Prepares for a statement that was bound against {@link #catalog}: waits for its locks, rebases, and records its reads. A
     * conflict does not fail a statement that writes nothing, which can still read the snapshot.
     *
     * @param durable whether the writes must reach the database's folder
     * @return false if the rebase changed something that the statement depends on, so that it must be bound and locked again
     */
    public boolean lock(
            Set<CatalogKey> statementReads, Set<CatalogKey> writes, boolean durable, Cancellation cancellation) {
        Set<CatalogKey> inputs = new HashSet<>(statementReads);
        writes.stream().filter(CatalogKey::isExclusive).forEach(inputs::add);
        Catalog bound = catalog();
        if (holdsLocks || !writes.isEmpty()) {
            try {
                lockAndRebase(inputs, writes, durable, cancellation);
            } catch (TenonException failure) {
                if (failure.code() != ErrorCode.WRITE_CONFLICT) {
                    throw failure;
                }
                abort(failure);
                if (!writes.isEmpty()) {
                    throw failure;
                }
            }
        }
        if (anyDiffers(inputs, bound, catalog())) {
            return false;
        }
        reads.addAll(inputs);
        return true;
    }

    /** Installs the catalog that a statement has produced. {@code made} are all table versions that it created, intermediate ones too. */
    public void update(Catalog next, Collection<? extends Table> made) {
        Catalog before = catalog();
        moveTo(store.pin(next));
        store.retire(Stream.concat(made.stream(), Stream.concat(before.tablesNotIn(next), next.tablesNotIn(before)))
                .toList());
    }

    /** Waits for the writers that have read what it changed. If it fails, the transaction is rolled back. */
    public void commit(Cancellation cancellation) {
        try {
            if (hasChanges()) {
                if (explicit) {
                    // A commit that is bound to fail should not wait first.
                    startStatement();
                }
                requireNotAborted();
                store.locks().prepareCommit(locks, cancellation);
                store.commit(ChangeSet.between(base, catalog()), latest -> !anyDiffers(reads, base, latest), epoch);
            }
        } finally {
            rollback();
        }
    }

    /** Ends the transaction. Has no effect after its end. */
    public void rollback() {
        releaseLocks();
        moveTo(null);
    }

    static TenonException conflict() {
        return new TenonException(
                ErrorCode.WRITE_CONFLICT,
                "Another writer has changed what this transaction has read; ROLLBACK, and run it again");
    }

    private void lockAndRebase(
            Set<CatalogKey> inputs, Set<CatalogKey> writes, boolean durable, Cancellation cancellation) {
        requireNotAborted();
        if (durable) {
            epoch = OptionalLong.of(store.becomeWriter(hasChanges() ? epoch : OptionalLong.empty()));
        }
        store.locks().acquire(locks, Set.copyOf(reads), inputs, writes, cancellation);
        holdsLocks = true;
        if (!rebase()) {
            throw conflict();
        }
    }

    /** Returns false, and changes nothing, if one of its reads is stale. */
    private boolean rebase() {
        try (Snapshot snapshot = store.snapshot()) {
            Catalog latest = snapshot.catalog();
            if (anyDiffers(reads, base, latest)) {
                return false;
            } else if (!latest.equals(base)) {
                moveTo(store.pin(
                        hasChanges() ? ChangeSet.between(base, catalog()).applyTo(latest) : latest));
                base = latest;
            }
            return true;
        }
    }

    /** Releases the locks, so that nobody waits for the client's ROLLBACK. Without changes it goes on as a reader. */
    private void abort(TenonException cause) {
        releaseLocks();
        if (hasChanges()) {
            abortedBy = cause;
        }
    }

    private void requireNotAborted() {
        if (abortedBy != null) {
            throw new TenonException(abortedBy.code(), requireNonNull(abortedBy.getMessage()));
        }
    }

    private boolean hasChanges() {
        return current != null && !current.catalog().equals(base);
    }

    private void releaseLocks() {
        if (holdsLocks) {
            store.locks().release(locks);
            holdsLocks = false;
        }
    }

    private void moveTo(@Nullable Snapshot next) {
        Snapshot old = current;
        current = next;
        if (old != null) {
            old.close();
        }
    }

    private static boolean anyDiffers(Set<CatalogKey> keys, Catalog before, Catalog after) {
        return !before.equals(after) && keys.stream().anyMatch(key -> key.differs(before, after));
    }
}
