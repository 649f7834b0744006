package dev.tenon.storage;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.parquet.PagedFile;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.io.InMemoryFile;
import dev.tenon.memory.CacheEntry;
import dev.tenon.memory.MemoryCache;
import dev.tenon.type.Field;
import java.io.Serializable;
import java.util.List;

/**
 * One Parquet file of a table or an index, as the manifest lists it. Its trailer is read on demand, and cached.
 * Thread-safe.
 */
final class StoredFile implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Entry entry;
    private final CacheEntry<PagedFile> opened;

    private record Entry(DataFolder.Location folder, String name, PagedFile.Fingerprint fingerprint, List<Field> fields)
            implements Serializable {}

    StoredFile(DataFolder.Location folder, String name, PagedFile.Fingerprint fingerprint, List<Field> fields) {
        this.entry = new Entry(folder, name, fingerprint, fields);
        this.opened = cache().newEntry();
    }

    String name() {
        return entry.name();
    }

    String path() {
        return entry.folder().pathOf(entry.name());
    }

    PagedFile.Fingerprint fingerprint() {
        return entry.fingerprint();
    }

    MemoryCache cache() {
        return entry.folder().cache();
    }

    PagedFile open() {
        return opened.get(this::readTrailer, PagedFile::retainedBytes);
    }

    private PagedFile readTrailer() {
        FileRef file = entry.folder().store().find(path()).orElseThrow(this::missing);
        return new PagedFile(file.immutable(), entry.fingerprint(), entry.fields(), cache());
    }

    /** A temporary file is local to this machine, so its serialized form includes its bytes. */
    private Object writeReplace() {
        if (!entry.folder().temporary() || entry.folder().store() instanceof InMemoryFile) {
            return this;
        }
        FileStore carried =
                new InMemoryFile(path(), entry.folder().store().readAll(path()).orElseThrow(this::missing));
        return new StoredFile(
                new DataFolder.Location(carried, entry.folder().path(), true), name(), fingerprint(), entry.fields());
    }

    private TenonException missing() {
        return new TenonException(ErrorCode.DAMAGED_FILE, "File \"" + path() + "\" of the database is missing");
    }
}
