package dev.tenon.catalog;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.type.Field;
import java.util.List;
import java.util.function.Supplier;

/** A table of another database. It can only be read, and {@code source} asks the server what it is like now. */
public record AttachedTable(QualifiedName name, Supplier<TableSource> source) implements Relation {
    @Override
    public List<Field> fields() {
        return source.get().fields();
    }

    @Override
    public boolean temporary() {
        return true;
    }
}
