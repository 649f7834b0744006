package dev.tenon.catalog;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.List;

/** One immutable version of a table. A change creates a new version. */
public non-sealed interface Table extends Relation {
    /**
     * The first hidden column of {@link #addressedSource} and of {@link TableSource#addressed}. In a table, it has the row's
     * part number in the high 32 bits, and its position in the part in the low.
     */
    Field ADDRESS = new Field("row address", Type.BIGINT, false);

    /** The second hidden column: the {@linkplain Tablet#code code} of the row's tablet. */
    Field TABLET = new Field("row tablet", Type.BIGINT, false);

    TableDefinition definition();

    TableSource source();

    /** The table's rows with {@link #ADDRESS} and {@link #TABLET} appended. */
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

    @Override
    default <R> R accept(Visitor<R> visitor) {
        return visitor.visitTable(this);
    }
}
