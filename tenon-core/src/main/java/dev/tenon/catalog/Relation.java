package dev.tenon.catalog;

import dev.tenon.type.Field;
import java.util.List;

/** A table or view. Immutable. */
public sealed interface Relation permits Table, View, AttachedTable {
    QualifiedName name();

    List<Field> fields();

    /** Whether it is never written to the database's folder, and lasts only as long as its session or the open database. */
    boolean temporary();

    <R> R accept(Visitor<R> visitor);

    /** Handles every kind of relation. It has no defaults, so a new one fails to compile until each visitor handles it. */
    interface Visitor<R> {
        R visitTable(Table table);

        R visitView(View view);

        R visitAttachedTable(AttachedTable table);
    }
}
