package dev.tenon.type;

/**
 * The SQL types without their parameters. Each comment gives the stored form in a vector, then the Java class of a
 * single value.
 */
public enum TypeKind {
    /** The type of an untyped NULL literal, which coerces to every other type. */
    NULL,
    /** 0 or 1; Boolean. */
    BOOLEAN,
    /** The number; Long, as for the next three. */
    TINYINT,
    SMALLINT,
    INTEGER,
    BIGINT,
    /** The number; BigInteger. */
    HUGEINT,
    /** The unscaled value; BigDecimal at the type's scale. */
    DECIMAL,
    /** A double that is exactly a float; Float. */
    FLOAT,
    /** The number; Double. */
    DOUBLE,
    /**
     * A number of any size and scale, in an order-preserving encoding; {@link Binary}. It is internal: a comparison
     * uses it when no other type holds both operands exactly.
     */
    DECFLOAT,
    /** Valid UTF-8; String. */
    VARCHAR,
    /** The bytes; {@link Binary}. */
    BLOB,
    /** The canonical text of 36 characters, in lower case; String. */
    UUID,
    /** Days since 1970; LocalDate. */
    DATE,
    /** Microseconds since midnight; LocalTime. */
    TIME,
    /** Nanoseconds since midnight; LocalTime. */
    TIME_NS,
    /** Microseconds since 1970 in local time; LocalDateTime. */
    TIMESTAMP,
    /** Microseconds since 1970 in UTC; Instant. */
    TIMESTAMP_TZ,
    /** Nanoseconds since 1970 in local time, in 128 bits so that every TIMESTAMP fits; LocalDateTime. */
    TIMESTAMP_NS,
    /** Nanoseconds since 1970 in UTC, in 128 bits; Instant. */
    TIMESTAMP_NS_TZ,
    /** Months and days in the high word, microseconds in the low one; {@link Interval}. */
    INTERVAL,
    /** Valid JSON text, as it was written; String. */
    JSON,
    /** Any number of elements of one type, in columns or packed into bytes; the packed {@link Binary}, as for the next two. */
    LIST,
    /** A value for each of its fields. */
    STRUCT,
    /** A list of structs of a key and a value. The keys are distinct, and none is NULL. */
    MAP
}
