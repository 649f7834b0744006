package dev.tenon.catalog;

import dev.tenon.catalog.layout.Layout;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Nulls;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns, layout and indexes. Keys and layouts refer to fields by position.
 *
 * @param indexes the primary key, if there is one, and the secondary indexes
 */
public record TableDefinition(
        QualifiedName name,
        List<ColumnDefinition> columns,
        Layout layout,
        List<Index> indexes,
        String comment,
        boolean temporary)
        implements Serializable {
    /** {@code defaultValue} has the field's type. */
    public record ColumnDefinition(Field field, @Nullable Object defaultValue, String comment)
            implements Serializable {}

    /** A definition without layout, indexes, defaults or comments. */
    public static TableDefinition plain(QualifiedName name, List<Field> fields, boolean temporary) {
        List<ColumnDefinition> columns = fields.stream()
                .map(field -> new ColumnDefinition(field, null, ""))
                .toList();
        return new TableDefinition(name, columns, Layout.NONE, List.of(), "", temporary);
    }

    public List<Field> fields() {
        return columns.stream().map(ColumnDefinition::field).toList();
    }

    public List<Field> fields(List<Integer> positions) {
        return positions.stream().map(position -> columns.get(position).field()).toList();
    }

    public List<Type> types(List<Integer> positions) {
        return fields(positions).stream().map(Field::type).toList();
    }

    /** The names of some fields, as in "(shop, item)". */
    public String names(List<Integer> positions) {
        return fields(positions).stream().map(Field::name).collect(Collectors.joining(", ", "(", ")"));
    }

    public Optional<Index> index(String indexName) {
        return indexes.stream()
                .filter(index -> index.name().equalsIgnoreCase(indexName))
                .findFirst();
    }

    public TableDefinition withColumns(List<ColumnDefinition> other) {
        return new TableDefinition(name, other, layout, indexes, comment, temporary);
    }

    public TableDefinition withLayout(Layout other) {
        return new TableDefinition(name, columns, other, indexes, comment, temporary);
    }

    public TableDefinition withIndexes(List<Index> other) {
        return new TableDefinition(name, columns, layout, other, comment, temporary);
    }

    public TableDefinition asTemporary() {
        return new TableDefinition(name, columns, layout, indexes, comment, true);
    }

    /** Throws if a NOT NULL column has a NULL in these rows. */
    public void checkNulls(Batch rows) {
        for (int column = 0; column < columns.size(); column++) {
            Field field = columns.get(column).field();
            if (!field.nullable() && Nulls.count(rows.column(column).nulls(), rows.size()) > 0) {
                throw new TenonException(
                        ErrorCode.NULL_NOT_ALLOWED,
                        "Column \"%s\" of table \"%s\" is NOT NULL, but a row has NULL there"
                                .formatted(field.name(), name));
            }
        }
    }
}
