package dev.tenon.session;

import dev.tenon.backend.Backend;
import dev.tenon.format.FileTables;
import dev.tenon.io.FileStore;

/** Where statements run, and the files as they are seen from there. */
record Platform(Backend backend, FileStore store, FileTables files) {
    Platform(Backend backend, FileStore store) {
        this(backend, store, new FileTables(store));
    }
}
