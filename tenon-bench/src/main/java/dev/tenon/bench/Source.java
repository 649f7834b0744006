package dev.tenon.bench;

import java.nio.file.Path;

/** Where the engines read a suite's tables from while they are timed. */
enum Source {
    FILES("Parquet files", "VIEW"),
    TABLES("in-memory tables", "TABLE");

    private final String description;
    private final String objectKind;

    Source(String description, String objectKind) {
        this.description = description;
        this.objectKind = objectKind;
    }

    String description() {
        return description;
    }

    /** The statement, the same for both engines, that gives the file's rows a table name. */
    String define(String table, Path file) {
        return "CREATE " + objectKind + " " + table + " AS SELECT * FROM " + SqlText.literal(file);
    }
}
