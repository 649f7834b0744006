package dev.tenon.catalog;

import java.io.Serializable;
import java.util.List;

/** An index definition. It serves lookups by its fields, or by a prefix of them. */
public record Index(String name, List<Integer> fields, Kind kind) implements Serializable {
    public enum Kind {
        PRIMARY_KEY,
        /** The sort order of a table without a primary key: DUPLICATE KEY. */
        SORT_KEY,
        /** Keys that contain a NULL may repeat. */
        UNIQUE,
        PLAIN
    }

    public static Index primaryKey(List<Integer> fields) {
        return new Index("PRIMARY", fields, Kind.PRIMARY_KEY);
    }

    public static Index sortKey(List<Integer> fields) {
        return new Index("DUPLICATE KEY", fields, Kind.SORT_KEY);
    }

    /** Whether the data files are sorted by this index, so that it needs no files of its own. */
    public boolean isClustered() {
        return kind == Kind.PRIMARY_KEY || kind == Kind.SORT_KEY;
    }

    public boolean isUnique() {
        return kind == Kind.PRIMARY_KEY || kind == Kind.UNIQUE;
    }
}
