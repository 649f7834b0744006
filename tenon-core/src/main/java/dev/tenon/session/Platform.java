package dev.tenon.session;

import dev.tenon.backend.Backend;
import dev.tenon.format.FileTables;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryCache;

/** Where a statement runs: a local or cluster backend, with the file store and the file tables that it can read. */
record Platform(Backend backend, FileStore store, FileTables files) {
    Platform(Backend backend, FileStore store, MemoryCache cache) {
        this(backend, store, new FileTables(store, cache));
    }
}
