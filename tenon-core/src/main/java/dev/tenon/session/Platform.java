package dev.tenon.session;

import dev.tenon.backend.Backend;
import dev.tenon.format.FileTables;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryCache;

/** Where statements run, and the files as they are seen from there. */
record Platform(Backend backend, FileStore store, FileTables files) {
    Platform(Backend backend, FileStore store, MemoryCache cache) {
        this(backend, store, new FileTables(store, cache));
    }
}
