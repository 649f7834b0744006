package dev.tenon.type;

/** The physical representation of a type in a vector. Many types share each one, and so share kernels. */
public enum Storage {
    /** One {@code long}. */
    LONG,
    /** A 128-bit integer. A vector stores one {@code long} per row as long as all its values fit in that. */
    WIDE,
    DOUBLE,
    /** A string, or a nested value, which may also be held as columns. */
    BYTES
}
