package dev.tenon.catalog;

import java.io.Serializable;
import java.util.List;

/** A way to find rows by some of their fields, or by the first few of those. */
public record Index(String name, List<Integer> fields, Kind kind) implements Serializable {
    public enum Kind {
        PRIMARY_KEY,
        /** The order of a table that has no primary key. */
        SORT_KEY,
        /** A key with a NULL may repeat. */
        UNIQUE,
        PLAIN
    }

    public static Index primaryKey(List<Integer> fields) {
        return new Index("PRIMARY", fields, Kind.PRIMARY_KEY);
    }

    public static Index sortKey(List<Integer> fields) {
        return new Index("DUPLICATE KEY", fields, Kind.SORT_KEY);
    }

    /** Whether the rows themselves lie in its order, so that it has no files of its own. */
    public boolean isClustered() {
        return kind == Kind.PRIMARY_KEY || kind == Kind.SORT_KEY;
    }

    public boolean isUnique() {
        return kind == Kind.PRIMARY_KEY || kind == Kind.UNIQUE;
    }
}
