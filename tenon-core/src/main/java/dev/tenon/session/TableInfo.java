package dev.tenon.session;

import dev.tenon.catalog.Relation;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.View;
import dev.tenon.type.Field;
import java.util.List;
import java.util.function.Supplier;

/** A table or view, as it was when it was listed. */
public final class TableInfo {
    private final String schema;
    private final String name;
    private final boolean view;
    private final Supplier<List<Field>> fields;
    private final List<IndexInfo> indexes;

    /** A primary key or a secondary index, with the names of its columns in order. */
    public record IndexInfo(String name, List<String> columns, boolean unique, boolean primaryKey) {}

    TableInfo(Relation relation) {
        this.schema = relation.name().schema();
        this.indexes = relation instanceof Table table
                ? table.definition().indexes().stream()
                        .map(index -> new IndexInfo(
                                index.name(),
                                table.definition().fields(index.fields()).stream()
                                        .map(Field::name)
                                        .toList(),
                                index.isUnique(),
                                index.isClustered()))
                        .toList()
                : List.of();
        this.name = relation.name().name();
        this.view = relation instanceof View;
        this.fields = relation::fields;
    }

    public String schema() {
        return schema;
    }

    public String name() {
        return name;
    }

    public boolean isView() {
        return view;
    }

    /** For a table of an attached database, this asks the server. */
    public List<ColumnInfo> columns() {
        return Failures.translating(null, () -> ColumnInfo.of(fields.get()));
    }

    public List<IndexInfo> indexes() {
        return indexes;
    }
}
