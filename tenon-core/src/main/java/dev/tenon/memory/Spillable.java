package dev.tenon.memory;

/** A holder of reserved memory that it can free at any moment by writing to disk, like Trino's revocable memory. */
public interface Spillable {
    long spillableBytes();

    /**
     * Frees about so many bytes, or all that it has. Any thread may call this, of any query; so a holder never reserves
     * memory while it has a lock that this method takes.
     */
    void spill(long bytes);
}
