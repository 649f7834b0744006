package dev.tenon.catalog;

import dev.tenon.type.Field;
import java.util.List;

/** What a schema holds: a table, view, macro or sequence. Immutable. */
public sealed interface Relation permits Table, View, AttachedTable, Macro, Sequence {
    QualifiedName name();

    List<Field> fields();

    /** Whether it is never written to the database's folder, and lasts only as long as its session or the open database. */
    boolean temporary();

    /** Whether a query can read it. */
    default boolean hasRows() {
        return !(this instanceof Macro || this instanceof Sequence);
    }

    <R> R accept(Visitor<R> visitor);

    /** Handles every kind of relation. It has no defaults, so a new one fails to compile until each visitor handles it. */
    interface Visitor<R> {
        R visitTable(Table table);

        R visitView(View view);

        R visitMacro(Macro macro);

        R visitSequence(Sequence sequence);

        R visitAttachedTable(AttachedTable table);
    }
}
