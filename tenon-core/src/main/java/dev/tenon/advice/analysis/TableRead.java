package dev.tenon.advice.analysis;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.explain.DefinitionText;
import dev.tenon.expression.Column;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or some files, where a query reads it.
 *
 * @param item how FROM names it, without any alias; null within a view
 * @param table null for files
 */
public record TableRead(
        TableSource rows,
        String alias,
        List<Column> columns,
        @Nullable FromItem item,
        boolean aliased,
        @Nullable Table table) {
    /** A view that only names a table or a file stands for it, and is listed before it. */
    static List<TableRead> all(WrittenQuery written, SessionCatalog catalog) {
        List<FromItem> items = written.sourceMap().items();
        List<TableRead> sources = new ArrayList<>();
        for (FromItem item : items) {
            boolean reads = item instanceof FromItem.Named
                    || item instanceof FromItem.File
                    || item instanceof FromItem.TableFunction;
            if (reads && written.sourceMap().rowsOf(item).plan() instanceof LogicalScan scan) {
                Optional<FromItem.Aliased> alias = items.stream()
                        .filter(FromItem.Aliased.class::isInstance)
                        .map(FromItem.Aliased.class::cast)
                        .filter(other -> other.item().equals(item))
                        .findFirst();
                // Under renamed columns, SQL that names the table's own would not bind.
                boolean editable = written.has(item)
                        && written.sourceMap()
                                .rowsOf(alias.isPresent() ? alias.get() : item)
                                .names()
                                .equals(Lists.map(scan.source().fields(), Field::name));
                String name = alias.map(named -> named.alias().text())
                        .orElse(
                                item instanceof FromItem.Named named
                                        ? named.parts()
                                                .get(named.parts().size() - 1)
                                                .text()
                                        : scan.alias().name());
                sources.add(
                        0,
                        new TableRead(
                                scan.source(),
                                name,
                                scan.columns(),
                                editable ? item : null,
                                alias.isPresent(),
                                tableOf(scan.source(), catalog)));
            }
        }
        return sources;
    }

    static @Nullable Table tableOf(TableSource rows, SessionCatalog catalog) {
        return catalog.tables()
                .filter(table -> rows instanceof PartitionedSource laidOut
                        ? laidOut.definition().equals(table.definition())
                        : table.source().equals(rows))
                .findFirst()
                .orElse(null);
    }

    /** With the partitions that the query leaves out. */
    public TableSource allRows() {
        return table == null ? rows : table.source();
    }

    /** A scan of some fields in all those rows. */
    PhysicalPlan scan(Map<Column, Integer> fields) {
        return new PhysicalScan(
                allRows(), alias, List.copyOf(fields.keySet()), fields, List.of(), List.of(), null, (double)
                        allRows().rowCount());
    }

    /** For a table that the query names itself. */
    public PhysicalPlan scan(List<Integer> fields) {
        return scan(Lists.zip(Lists.map(fields, columns::get), fields));
    }

    /** For files, that of a plain table with their columns. */
    public TableDefinition definition() {
        return table == null
                ? TableDefinition.plain(new QualifiedName(Catalog.DEFAULT_SCHEMA, alias), rows.fields(), false)
                : table.definition();
    }

    /** Whether a fix can give it another form: a table is replaced, and files are loaded into one. */
    public boolean canBeReshaped() {
        return table != null || item != null;
    }

    /** A column as the query can name it. */
    public String sql(String column) {
        return DefinitionText.name(alias) + "." + DefinitionText.name(column);
    }
}
