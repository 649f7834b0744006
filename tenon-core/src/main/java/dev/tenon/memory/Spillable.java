package dev.tenon.memory;

/** Holds reserved memory that it can give back at any moment, by writing to disk. */
public interface Spillable {
    long spillableBytes();

    /**
     * Frees about so many bytes, or all that it has. Any thread may call this, of any query; so a holder never reserves
     * memory while it has a lock that this method takes.
     */
    void spill(long bytes);
}
