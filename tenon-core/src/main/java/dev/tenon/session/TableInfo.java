package dev.tenon.session;

import dev.tenon.catalog.Relation;
import dev.tenon.catalog.View;
import java.util.List;

/** A table or view, as it was when it was listed. */
public final class TableInfo {
    private final String schema;
    private final String name;
    private final boolean view;
    private final List<ColumnInfo> columns;

    TableInfo(String schema, Relation relation) {
        this.schema = schema;
        this.name = relation.name().name();
        this.view = relation instanceof View;
        this.columns = ColumnInfo.of(relation.fields());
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

    public List<ColumnInfo> columns() {
        return columns;
    }
}
