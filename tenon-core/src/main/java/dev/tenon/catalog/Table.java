package dev.tenon.catalog;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.List;

/** A table as it is at one moment. A change makes another. */
public non-sealed interface Table extends Relation {
    /** What {@link #addressedSource} adds: the number of the row's part in the high 32 bits, and its place there. */
    Field ADDRESS = new Field("row address", Type.BIGINT, false);

    /** What it adds after that: the {@linkplain Tablet#code code} of the row's tablet. */
    Field TABLET = new Field("row tablet", Type.BIGINT, false);

    TableDefinition definition();

    TableSource source();

    /** The same rows with two more fields, which say where each lies. */
    TableSource addressedSource();

    @Override
    default QualifiedName name() {
        return definition().name();
    }

    @Override
    default List<Field> fields() {
        return definition().fields();
    }

    @Override
    default boolean temporary() {
        return definition().temporary();
    }
}
