package dev.tenon.explain;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Index;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.SqlText;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.View;
import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.layout.Partition;
import dev.tenon.catalog.layout.Partitioning;
import dev.tenon.sql.SqlParser;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints the CREATE statement of a table or a view, as for SHOW CREATE. */
public record DefinitionText(ZoneId zone) {
    private static final Set<String> KEYWORDS = Set.copyOf(SqlParser.keywords());

    public String of(Relation relation) {
        String create = relation.temporary() ? "CREATE TEMPORARY " : "CREATE ";
        if (relation instanceof View view) {
            return create + "VIEW " + name(view.name()) + " AS " + view.sql();
        }
        TableDefinition table = ((Table) relation).definition();
        return create + "TABLE " + name(table.name()) + " " + elements(table) + clauses(table);
    }

    /** The table's columns and indexes, in parentheses. */
    public String elements(TableDefinition table) {
        return block(Stream.concat(
                table.columns().stream().map(this::column),
                table.indexes().stream().map(index -> index(table, index))));
    }

    public static String name(QualifiedName name) {
        return (name.schema().equalsIgnoreCase(Catalog.DEFAULT_SCHEMA) ? "" : name(name.schema()) + ".")
                + name(name.name());
    }

    /** The text after a partition's VALUES. A range that starts at {@code before} is printed as LESS THAN its end. */
    public String values(TableDefinition table, Partition partition, Partition.@Nullable Bound before) {
        List<Type> types = table.types(table.layout().partitioning().fields());
        if (!partition.keys().isEmpty()) {
            Function<List<@Nullable Object>, String> key = values ->
                    types.size() == 1 ? SqlText.value(types.get(0), values.get(0), zone) : list(texts(types, values));
            return "IN " + list(partition.keys().stream().map(key));
        }
        return partition.lower().equals(before)
                ? "LESS THAN " + bound(types, partition.upper())
                : "[" + bound(types, partition.lower()) + ", " + bound(types, partition.upper()) + ")";
    }

    private String column(TableDefinition.ColumnDefinition column) {
        Field field = column.field();
        return name(field.name()) + " " + field.type()
                + (field.nullable() ? "" : " NOT NULL")
                + (column.defaultValue() == null
                        ? ""
                        : " DEFAULT " + SqlText.value(field.type(), column.defaultValue(), zone))
                + (column.comment().isEmpty() ? "" : " " + comment(column.comment()));
    }

    private static String index(TableDefinition table, Index index) {
        return (index.isClustered()
                        ? "PRIMARY KEY"
                        : (index.isUnique() ? "UNIQUE INDEX " : "INDEX ") + name(index.name()))
                + " " + names(table, index.fields());
    }

    /** The clauses after the column list, each on a new line. */
    public String clauses(TableDefinition table) {
        Layout layout = table.layout();
        Bucketing bucketing = layout.bucketing();
        List<String> clauses = new ArrayList<>();
        if (!layout.sortKey().isEmpty() && table.indexes().stream().noneMatch(Index::isClustered)) {
            clauses.add("DUPLICATE KEY" + names(table, layout.sortKey()));
        }
        if (!table.comment().isEmpty()) {
            clauses.add(comment(table.comment()));
        }
        if (layout.partitioning().isDeclared()) {
            clauses.add(partitions(table, layout.partitioning()));
        }
        if (!bucketing.equals(Bucketing.NONE)) {
            clauses.add(
                    "DISTRIBUTED BY " + (bucketing.isHashed() ? "HASH" + names(table, bucketing.fields()) : "RANDOM")
                            + " BUCKETS " + bucketing.count());
        }
        if (!bucketing.group().isEmpty()) {
            clauses.add("PROPERTIES (\"colocate_with\" = " + SqlText.quoted(bucketing.group(), '"') + ")");
        }
        return clauses.stream().map(clause -> "\n" + clause).collect(Collectors.joining());
    }

    private String partitions(TableDefinition table, Partitioning partitioning) {
        List<String> lines = new ArrayList<>();
        Partition.Bound before = Partition.Bound.LEAST;
        for (Partition partition : partitioning.partitions()) {
            lines.add("PARTITION " + name(partition.name()) + " VALUES " + values(table, partition, before));
            before = partition.upper();
        }
        return "PARTITION BY " + partitioning.kind() + names(table, partitioning.fields()) + " "
                + (lines.isEmpty() ? "()" : block(lines.stream()));
    }

    private String bound(List<Type> types, Partition.Bound bound) {
        Stream<String> rest = bound.after()
                ? Stream.of("MAXVALUE")
                : bound.values().isEmpty() ? Stream.of("MINVALUE") : Stream.empty();
        return list(Stream.concat(texts(types, bound.values()), rest));
    }

    private Stream<String> texts(List<Type> types, List<? extends @Nullable Object> values) {
        return IntStream.range(0, values.size())
                .mapToObj(index -> SqlText.value(types.get(index), values.get(index), zone));
    }

    private static String comment(String text) {
        return "COMMENT " + SqlText.quoted(text, '\'');
    }

    private static String names(TableDefinition table, List<Integer> fields) {
        return list(table.fields(fields).stream().map(field -> name(field.name())));
    }

    private static String list(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "(", ")"));
    }

    private static String block(Stream<String> lines) {
        return lines.collect(Collectors.joining(",\n  ", "(\n  ", "\n)"));
    }

    /** An identifier, quoted if necessary. */
    public static String name(String name) {
        return name.matches("[a-zA-Z_]\\w*") && !KEYWORDS.contains(name.toUpperCase(Locale.ROOT))
                ? name
                : SqlText.quoted(name, '"');
    }
}
