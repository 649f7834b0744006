package dev.tenon.session;

import dev.tenon.catalog.CatalogKey;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.Table;
import dev.tenon.change.Changes;
import dev.tenon.change.WriteContext;
import dev.tenon.change.WriteSet;
import dev.tenon.error.Cancellation;
import dev.tenon.error.TenonException;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.tree.Statement;
import dev.tenon.storage.Snapshot;
import dev.tenon.storage.Store;
import dev.tenon.storage.Transaction;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A transaction over both layers of a session's catalog. Temporary tables have a {@link Store} of their own, so a change to them
 * takes no lock in the database. One statement uses it at a time.
 */
final class SessionTransaction {
    /** Only the session's own threads compete for its temporary tables, so one lock covers them all. */
    private static final Set<CatalogKey> ALL_TEMPORARY = Set.of(CatalogKey.CATALOG);

    private final Transaction temporary;
    private final Transaction database;

    /** A bound statement and the table versions whose rows it reads. */
    record Bound(BoundStatement statement, Set<Table> tablesRead) {}

    SessionTransaction(Store temporary, Store database, boolean explicit) {
        this.temporary = new Transaction(temporary, explicit);
        this.database = new Transaction(database, explicit);
    }

    /** Lookups in it are not recorded: the reads of a transaction are those of {@link #bindAndLock}. */
    SessionCatalog catalog() {
        return new SessionCatalog(temporary.catalog(), database.catalog());
    }

    /** Pins the catalog for one statement, whose result may outlive the transaction. */
    Snapshot snapshot() {
        return database.snapshot().and(temporary.snapshot());
    }

    /** Runs one statement of an explicit transaction. */
    <T> T runStatement(Function<SessionTransaction, T> statement) {
        try {
            temporary.startStatement();
            database.startStatement();
            return statement.apply(this);
        } finally {
            database.endStatement();
            temporary.endStatement();
        }
    }

    /** Binds a statement and waits for its locks. It is bound again if what it depends on has changed meanwhile. */
    Bound bindAndLock(Function<SessionCatalog, Bound> binder, Cancellation cancellation) {
        while (true) {
            Set<CatalogKey> reads = new HashSet<>();
            SessionCatalog catalog = catalog().reportingTo(reads::add);
            Bound bound;
            try {
                bound = binder.apply(catalog);
            } catch (TenonException failure) {
                // An error such as "no such table" tells the client something too.
                if (database.lock(reads, Set.of(), false, cancellation)) {
                    throw failure;
                }
                continue;
            }
            contentsRead(bound)
                    .filter(table -> catalog.layerOf(table) == Layer.DATABASE)
                    .forEach(table -> reads.add(CatalogKey.contents(table.name())));
            reads.addAll(listingReads(bound.statement()));
            WriteSet writes = WriteSet.of(bound.statement(), catalog);
            // The temporary layer first, so that no auto-commit statement waits for it while holding locks in the
            // database.
            if (temporary.lock(
                            ALL_TEMPORARY,
                            writes.layers().contains(Layer.SESSION) ? ALL_TEMPORARY : Set.of(),
                            false,
                            cancellation)
                    && database.lock(reads, writes.keys(), writes.durable(), cancellation)) {
                return bound;
            }
        }
    }

    /**
     * Executes a change that {@link #bindAndLock} has returned, and returns its row count. If it fails, the catalog stays as it was.
     *
     * @param contexts makes the context for the store in which the change creates its tables
     */
    long apply(BoundStatement.Change change, Function<Store, WriteContext> contexts, Cancellation cancellation) {
        SessionCatalog next = catalog();
        Set<Layer> layers = WriteSet.of(change, next).layers();
        Transaction creator = layers.contains(Layer.DATABASE) ? database : temporary;
        WriteContext context = contexts.apply(creator.store());
        try {
            Changes.Outcome outcome = Changes.apply(change, next, context);
            cancellation.check();
            next = outcome.catalog();
            return outcome.rows();
        } finally {
            for (Layer layer : layers) {
                Transaction own = layer == Layer.SESSION ? temporary : database;
                own.update(next.layer(layer), own.equals(creator) ? context.made() : List.of());
            }
        }
    }

    /** If the database's commit fails, the temporary tables are rolled back too. */
    void commit(Cancellation cancellation) {
        try {
            database.commit(cancellation);
            temporary.commit(cancellation);
        } finally {
            temporary.rollback();
        }
    }

    /** Ends the transaction. Has no effect after its end. */
    void rollback() {
        try {
            database.rollback();
        } finally {
            temporary.rollback();
        }
    }

    /** These listings are made only after binding. */
    private static Set<CatalogKey> listingReads(BoundStatement statement) {
        if (statement instanceof BoundStatement.ShowTables show) {
            return Set.of(CatalogKey.schema(show.schema()), CatalogKey.listing(show.schema()));
        }
        return statement instanceof BoundStatement.ShowSchemas ? Set.of(CatalogKey.SCHEMA_NAMES) : Set.of();
    }

    /** CREATE VIEW and DESCRIBE bind scans that never run. SHOW FILES and SHOW PARTITIONS count rows without a scan. */
    private static Stream<Table> contentsRead(Bound bound) {
        if (bound.statement() instanceof BoundStatement.Define
                || bound.statement() instanceof BoundStatement.Describe) {
            return Stream.empty();
        }
        return bound.statement() instanceof BoundStatement.ShowLayout show
                        && show.subject() != Statement.LayoutSubject.INDEXES
                ? show.tables().stream()
                : bound.tablesRead().stream();
    }
}
