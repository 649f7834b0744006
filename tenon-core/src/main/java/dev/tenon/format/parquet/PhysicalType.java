package dev.tenon.format.parquet;

import org.apache.parquet.format.SchemaElement;

/** Parquet's physical types. */
enum PhysicalType {
    BOOLEAN(0),
    INT32(4),
    INT64(8),
    INT96(12),
    FLOAT(4),
    DOUBLE(8),
    BYTE_ARRAY(0),
    FIXED_LEN_BYTE_ARRAY(0);

    private final int width;

    PhysicalType(int width) {
        this.width = width;
    }

    static PhysicalType of(SchemaElement element) {
        return valueOf(element.getType().name());
    }

    /** The bytes of each value of the column, or 0 for booleans and byte arrays. */
    int widthIn(SchemaElement element) {
        return this == FIXED_LEN_BYTE_ARRAY ? element.getType_length() : width;
    }

    boolean isNumber() {
        return isInteger() || this == FLOAT || this == DOUBLE;
    }

    boolean isInteger() {
        return this == INT32 || this == INT64;
    }

    org.apache.parquet.format.Type toThrift() {
        return org.apache.parquet.format.Type.valueOf(name());
    }
}
