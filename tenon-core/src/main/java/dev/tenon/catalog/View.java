package dev.tenon.catalog;

import dev.tenon.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view: a query's text, which is bound again at each use.
 *
 * @param fields its columns at its creation
 * @param defaultSchema the schema for the query's unqualified names
 * @param tables the tables and views that the query referenced at its creation
 * @param allowedFolders the real paths to which the creating session was confined, and to which the view's file access stays
 *     confined for every reader; null if that session was not confined
 */
public record View(
        QualifiedName name,
        List<Field> fields,
        String sql,
        String defaultSchema,
        List<ReferencedTable> tables,
        @Nullable List<String> allowedFolders,
        boolean temporary)
        implements Relation {
    /** A relation that the view references, with the columns that it had at the view's creation. */
    public record ReferencedTable(QualifiedName name, List<String> columns) {
        public static ReferencedTable of(QualifiedName name, List<Field> fields) {
            return new ReferencedTable(name, fields.stream().map(Field::name).toList());
        }

        private boolean isStartOf(ReferencedTable later) {
            return name.equals(later.name)
                    && columns.size() < later.columns.size()
                    && columns.equals(later.columns.subList(0, columns.size()));
        }
    }

    /** Whether CREATE VIEW is still binding the query, so that the fields are not known yet. */
    public boolean isDraft() {
        return fields.isEmpty();
    }

    public View confinedTo(List<String> folders) {
        return new View(name, fields, sql, defaultSchema, tables, folders, temporary);
    }

    /** Whether the name resolved to a table or view, rather than a file, at the view's creation. */
    public boolean references(QualifiedName other) {
        return tables.stream().anyMatch(seen -> seen.name().toString().equalsIgnoreCase(other.toString()));
    }

    /**
     * How many of a table's columns the view sees. A column added later is hidden, since it would change a star or capture a
     * name.
     */
    public int visibleColumns(Table table) {
        ReferencedTable now = ReferencedTable.of(table.name(), table.fields());
        return tables.stream()
                .filter(then -> then.isStartOf(now))
                .findFirst()
                .orElse(now)
                .columns()
                .size();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitView(this);
    }
}
