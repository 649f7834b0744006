package dev.tenon.session;

import dev.tenon.backend.Backend;
import dev.tenon.format.FileTables;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryCache;

/** A backend, and the file store and file tables as that backend sees them. */
record Platform(Backend backend, FileStore store, FileTables files) {
    Platform(Backend backend, FileStore store, MemoryCache cache) {
        this(backend, store, new FileTables(store, cache));
    }
}
