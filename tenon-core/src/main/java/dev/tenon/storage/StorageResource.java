package dev.tenon.storage;

/** A file or an in-memory segment that several versions of a table may share. Equal instances stand for the same resource. */
interface StorageResource {
    /** Called when no live version has the resource. Must be idempotent. */
    void free();
}
