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
import dev.tenon.plan.Lists;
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
 * One occurrence of a table or a set of files in a query.
 *
 * @param item its FROM item without the alias; null if a fix cannot edit it, as inside a view
 * @param catalogTable null for files
 */
public record TableReference(
        TableSource source,
        String alias,
        List<Column> columns,
        @Nullable FromItem item,
        boolean aliased,
        @Nullable Table catalogTable) {
    /**
     * All table references of the query. A view that only wraps a table or file counts as one, and precedes it in the
     * list.
     */
    static List<TableReference> all(QueryText queryText, SessionCatalog catalog) {
        List<FromItem> items = queryText.sourceMap().items();
        List<TableReference> references = new ArrayList<>();
        for (FromItem item : items) {
            boolean reads = item instanceof FromItem.Named
                    || item instanceof FromItem.File
                    || item instanceof FromItem.TableFunction;
            if (reads && queryText.sourceMap().rowsOf(item).plan() instanceof LogicalScan scan) {
                Optional<FromItem.Aliased> alias = items.stream()
                        .filter(FromItem.Aliased.class::isInstance)
                        .map(FromItem.Aliased.class::cast)
                        .filter(other -> other.item().equals(item))
                        .findFirst();
                // If the alias renames columns, generated SQL with the table's own names would not bind.
                boolean editable = queryText.has(item)
                        && queryText
                                .sourceMap()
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
                references.add(
                        0,
                        new TableReference(
                                scan.source(),
                                name,
                                scan.columns(),
                                editable ? item : null,
                                alias.isPresent(),
                                findInCatalog(scan.source(), catalog)));
            }
        }
        return references;
    }

    static @Nullable Table findInCatalog(TableSource source, SessionCatalog catalog) {
        return catalog.tables()
                .filter(table -> source instanceof PartitionedSource partitioned
                        ? partitioned.definition().equals(table.definition())
                        : table.source().equals(source))
                .findFirst()
                .orElse(null);
    }

    /** The whole table, including the partitions that the query prunes. */
    public TableSource unprunedSource() {
        return catalogTable == null ? source : catalogTable.source();
    }

    /** An unfiltered scan of some fields. */
    PhysicalPlan scan(Map<Column, Integer> fields) {
        return new PhysicalScan(
                unprunedSource(), alias, List.copyOf(fields.keySet()), fields, List.of(), List.of(), null, (double)
                        unprunedSource().rowCount());
    }

    /** An unfiltered scan of some fields, for a table that the query names directly. */
    public PhysicalPlan scan(List<Integer> fields) {
        return scan(Lists.zip(Lists.map(fields, columns::get), fields));
    }

    /** The table's definition; for files, that of a plain table with their columns. */
    public TableDefinition definition() {
        return catalogTable == null
                ? TableDefinition.plain(new QualifiedName(Catalog.DEFAULT_SCHEMA, alias), source.fields(), false)
                : catalogTable.definition();
    }

    /** Whether a fix can change its types or layout, by replacing the table or by loading the files into one. */
    public boolean canBeRebuilt() {
        return catalogTable != null || item != null;
    }

    /** The column's name, qualified by the alias. */
    public String sql(String column) {
        return DefinitionText.name(alias) + "." + DefinitionText.name(column);
    }
}
