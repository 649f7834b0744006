package dev.tenon.session;

import dev.tenon.catalog.Relation;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.View;
import dev.tenon.type.Field;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The metadata of a table or view at the time it was listed. */
public final class TableInfo {
    private final String schema;
    private final String name;
    private final boolean view;
    private final Supplier<List<ColumnInfo>> columns;
    private final String comment;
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
        this.columns = () ->
                relation instanceof Table table ? ColumnInfo.of(table.definition()) : ColumnInfo.of(relation.fields());
        this.comment = relation instanceof Table table ? table.definition().comment() : "";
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
        return Failures.translating(null, columns);
    }

    public Optional<String> comment() {
        return Optional.of(comment).filter(text -> !text.isEmpty());
    }

    public List<IndexInfo> indexes() {
        return indexes;
    }
}
