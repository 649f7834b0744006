package dev.tenon.catalog;

import dev.tenon.type.Field;
import java.util.List;

/** Something that a schema holds under a name. Immutable. */
public sealed interface Relation permits Table, View, AttachedTable {
    QualifiedName name();

    List<Field> fields();

    /** Whether it ends with the open database, even one that has a folder. */
    boolean temporary();
}
