package dev.tenon.catalog;

import dev.tenon.type.Field;
import java.util.List;

/** A table or view. Immutable. */
public sealed interface Relation permits Table, View, AttachedTable {
    QualifiedName name();

    List<Field> fields();

    /** Whether it is never written to the database's folder, and lasts only as long as its session or the open database. */
    boolean temporary();
}
