package dev.tenon.type;

/** How the values of a type lie in a vector. Few forms keep the kernels few. */
public enum Storage {
    /** One {@code long}. */
    LONG,
    /** A 128-bit integer, which travels as one {@code long} for as long as every value of a vector fits. */
    WIDE,
    DOUBLE,
    BYTES
}
