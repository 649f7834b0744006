package dev.tenon.format;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.io.FilePaths;
import dev.tenon.io.FileStore;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Map;

/** Writes one file, and then syncs the folder in which it was renamed, so that a power cut cannot bring the old one back. */
record SyncedWriter<P>(TableWriter<P> file, FileStore store, String path) implements TableWriter<P> {
    @Override
    public int preferredRows() {
        return file.preferredRows();
    }

    @Override
    public P encode(List<Batch> batches) {
        return file.encode(batches);
    }

    @Override
    public void append(P encoded) {
        file.append(encoded);
    }

    @Override
    public void commit() {
        // The rollback of an unfinished COPY of partitions could remove this file.
        CopyJournal.requireNone(new FolderMarkers(store, Map.of()), store.canonicalPath(FilePaths.parent(path)));
        file.commit();
        store.sync(FilePaths.parent(store.canonicalPath(path)));
    }

    @Override
    public void close() {
        file.close();
    }
}
