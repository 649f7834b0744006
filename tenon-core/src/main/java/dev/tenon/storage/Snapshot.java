package dev.tenon.storage;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Table;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pinned catalog. The files and memory of its table versions are not freed until it is closed. */
public final class Snapshot implements AutoCloseable {
    private final Store store;
    private final Catalog catalog;
    private volatile @Nullable List<Table> needed;

    private @Nullable Snapshot companion;

    Snapshot(Store store, Catalog catalog) {
        this.store = store;
        this.catalog = catalog;
    }

    public Catalog catalog() {
        return catalog;
    }

    /** Attaches a snapshot of another store, which is then narrowed and closed together with this one. */
    public Snapshot and(Snapshot other) {
        companion = other;
        return this;
    }

    /** Unpins all other tables, so that a result that stays open retains only what it reads. */
    public void keepOnly(Collection<Table> tables) {
        needed = List.copyOf(tables);
        if (companion != null) {
            companion.keepOnly(tables);
        }
    }

    @Override
    public void close() {
        if (companion != null) {
            companion.close();
        }
        store.release(this);
    }

    Stream<Table> tables() {
        List<Table> some = needed;
        return some == null ? catalog.tables() : some.stream();
    }
}
