package dev.tenon.catalog;

import dev.tenon.type.Field;
import java.util.List;

/**
 * A stored query, bound anew at each use.
 *
 * @param fields its columns when it was created
 * @param defaultSchema where the query's unqualified names are looked up
 * @param tables those that it read when it was created
 */
public record View(
        QualifiedName name,
        List<Field> fields,
        String sql,
        String defaultSchema,
        List<SeenTable> tables,
        boolean temporary)
        implements Relation {
    public record SeenTable(QualifiedName name, List<String> columns) {
        public static SeenTable of(Table table) {
            return new SeenTable(
                    table.name(), table.fields().stream().map(Field::name).toList());
        }

        private boolean isStartOf(SeenTable later) {
            return name.equals(later.name)
                    && columns.size() < later.columns.size()
                    && columns.equals(later.columns.subList(0, columns.size()));
        }
    }

    /** How many of a table's columns it sees. One that was added later would shift a star, or capture a name. */
    public int visibleColumns(Table table) {
        SeenTable now = SeenTable.of(table);
        return tables.stream()
                .filter(then -> then.isStartOf(now))
                .findFirst()
                .orElse(now)
                .columns()
                .size();
    }
}
