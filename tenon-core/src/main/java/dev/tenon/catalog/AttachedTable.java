package dev.tenon.catalog;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.type.Field;
import java.util.List;
import java.util.function.Supplier;

/** A read-only table of an attached database. {@code source} fetches its current columns from the server. */
public record AttachedTable(QualifiedName name, Supplier<TableSource> source) implements Relation {
    @Override
    public List<Field> fields() {
        return source.get().fields();
    }

    @Override
    public boolean temporary() {
        return true;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitAttachedTable(this);
    }
}
