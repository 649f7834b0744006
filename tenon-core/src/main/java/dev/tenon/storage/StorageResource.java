package dev.tenon.storage;

/** A file or some memory that versions of a table share. Equal holdings are the same thing. */
interface StorageResource {
    /** Called, perhaps more than once, when no version that anyone can still read has it. */
    void free();
}
