package dev.tenon.catalog;

/** A table that holds rows. Thread-safe. */
public non-sealed interface Table extends Relation {
    /** The rows as they are now. Later writes do not show in it. */
    TableSource snapshot();

    /** Starts to add rows, given with all the table's fields in order. A NULL in a NOT NULL field is an error. */
    TableWriter<?> beginInsert();

    /** Frees what the table holds. The catalog calls it; a query that has a snapshot runs on, unless it needs rows that had spilled. */
    void discard();
}
