package dev.tenon.differential;

/**
 * The column types of random tables. Every value is a function of a small whole number {@code $k}, or of {@code $n},
 * its dense or spread-out image, so that columns of different types often hold equal values and sometimes nearly do.
 */
enum KeyType {
    INTEGER(Family.NUMBER, true, "CAST($n AS INTEGER)"),
    /** Some values equal an integer in their low 32 bits only. */
    BIGINT(Family.NUMBER, true, "CAST($n + CASE WHEN $k % 5 = 4 THEN 4294967296 ELSE 0 END AS BIGINT)"),
    SMALLINT(Family.NUMBER, false, "CAST($k % 100 - 1 AS SMALLINT)"),
    DECIMAL(Family.NUMBER, true, "CAST($n * 0.5 AS DECIMAL(12, 2))"),
    WIDE_DECIMAL(Family.NUMBER, true, "CAST($n * CASE WHEN $k % 5 = 4 THEN 10000000000 ELSE 1 END AS DECIMAL(28, 3))"),
    /** Halves, so that a sum is exact in any order; with NaN and both zeros. */
    DOUBLE(
            Family.NUMBER,
            true,
            "CASE WHEN $k = 4 THEN CAST('NaN' AS DOUBLE) ELSE CAST($n AS DOUBLE) * (id % 2 - 0.5) END"),
    SHORT_TEXT(Family.TEXT, true, "CASE WHEN $k = 0 THEN '' ELSE 'k' || $k END"),
    MIXED_TEXT(Family.TEXT, true, "CASE WHEN $k % 2 = 1 THEN 'k' ELSE 'é, a prefix longer than two words ' END || $k"),
    DATE(Family.TIME, true, "DATE '2020-01-01' + CAST($k AS INTEGER)"),
    TIMESTAMP(
            Family.TIME,
            true,
            "CASE WHEN $k % 3 = 0 THEN TIMESTAMP '2020-01-01 12:00:00' ELSE TIMESTAMP '2020-01-01 00:00:00' END"
                    + " + $k * INTERVAL '1' DAY"),
    BOOLEAN(Family.BOOLEAN, false, "$k % 2 = 0");

    private final Family family;
    private final boolean selective;
    private final String template;

    KeyType(Family family, boolean selective, String template) {
        this.family = family;
        this.selective = selective;
        this.template = template;
    }

    Column column(String name) {
        return new Column(name, family, selective);
    }

    String valueOf(String key, int stride) {
        return template.replace("$n", stride == 1 ? "($k - 1)" : "($k - 1) * " + stride)
                .replace("$k", key);
    }
}
