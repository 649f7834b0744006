package dev.tenon.catalog;

import dev.tenon.type.Field;
import java.util.List;

/** Something that a schema holds under a name. */
public sealed interface Relation permits Table, View {
    QualifiedName name();

    List<Field> fields();
}
