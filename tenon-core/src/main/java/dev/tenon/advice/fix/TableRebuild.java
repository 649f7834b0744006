package dev.tenon.advice.fix;

import dev.tenon.advice.analysis.ScannedColumn;
import dev.tenon.advice.analysis.TableReference;
import dev.tenon.catalog.Index;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.explain.DefinitionText;
import dev.tenon.plan.Lists;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Collects changes to one table's columns, layout and indexes, and generates the SQL that applies them. The rows and
 * the rest of the definition are kept. Files are loaded into a new table.
 */
public final class TableRebuild {
    private final TableReference table;
    private final List<String> values;
    private final List<Index> newIndexes = new ArrayList<>();
    private TableDefinition definition;

    TableRebuild(TableReference table) {
        this.table = table;
        this.definition = table.definition();
        this.values = new ArrayList<>(Lists.map(definition.fields(), field -> DefinitionText.name(field.name())));
    }

    /** Whether the column's type may change. Partition bounds, a colocate group and a default value each fix it. */
    public static boolean canRetype(ScannedColumn origin) {
        Layout layout = origin.table().definition().layout();
        return origin.table().canBeRebuilt()
                && !layout.partitioning().fields().contains(origin.field())
                && (layout.bucketing().group().isEmpty()
                        || !layout.bucketing().fields().contains(origin.field()))
                && origin.table().definition().columns().get(origin.field()).defaultValue() == null;
    }

    public void retype(int field, Type type) {
        List<TableDefinition.ColumnDefinition> columns = new ArrayList<>(definition.columns());
        TableDefinition.ColumnDefinition old = columns.get(field);
        columns.set(
                field,
                new TableDefinition.ColumnDefinition(
                        new Field(old.field().name(), type, old.field().nullable()), null, old.comment()));
        definition = definition.withColumns(columns);
        String name = DefinitionText.name(old.field().name());
        values.set(field, "CAST(" + name + " AS " + type + ") AS " + name);
    }

    /** Adds a column computed by the SQL in {@code value}, unless it was added before, and returns its position. */
    public int add(String wanted, Type type, String value) {
        for (int field = 0; field < values.size(); field++) {
            if (values.get(field).startsWith(value + " AS ")) {
                return field;
            }
        }
        String name = unused(
                wanted,
                some -> definition.fields().stream()
                        .anyMatch(field -> field.name().equalsIgnoreCase(some)));
        definition = definition.withColumns(Lists.concat(
                definition.columns(), List.of(new TableDefinition.ColumnDefinition(new Field(name, type), null, ""))));
        values.add(value + " AS " + DefinitionText.name(name));
        return values.size() - 1;
    }

    public String nameOf(int field) {
        return definition.fields().get(field).name();
    }

    public void index(List<Integer> fields) {
        String wanted = "by_" + String.join("_", Lists.map(fields, this::nameOf));
        newIndexes.add(new Index(unused(wanted, name -> definition.index(name).isPresent()), fields, Index.Kind.PLAIN));
    }

    public void sortBy(List<Integer> fields) {
        definition = definition.withLayout(new Layout(
                definition.layout().partitioning(), definition.layout().bucketing(), fields));
    }

    public void bucket(Bucketing bucketing) {
        definition = definition.withLayout(definition.layout().with(bucketing));
    }

    TableReference table() {
        return table;
    }

    List<String> statements(String name, String from, DefinitionText text) {
        List<String> statements = new ArrayList<>();
        if (table.catalogTable() == null || !definition.equals(table.definition())) {
            statements.add((table.catalogTable() == null ? "CREATE " : "CREATE OR REPLACE ")
                    + (definition.temporary() ? "TEMPORARY TABLE " : "TABLE ") + name
                    + (hasPlainColumns() ? "" : " " + text.elements(definition)) + text.clauses(definition)
                    + "\nAS SELECT " + selectList() + " FROM " + from);
        }
        for (Index index : newIndexes) {
            String columns = String.join(", ", Lists.map(index.fields(), field -> DefinitionText.name(nameOf(field))));
            statements.add("CREATE INDEX " + DefinitionText.name(index.name()) + " ON " + name + " (" + columns + ")");
        }
        return statements;
    }

    static String unused(String wanted, Predicate<String> taken) {
        String name = wanted;
        for (int number = 2; taken.test(name); number++) {
            name = wanted + "_" + number;
        }
        return name;
    }

    private boolean hasPlainColumns() {
        return definition.indexes().isEmpty()
                && definition.columns().stream()
                        .allMatch(column -> (column.field().nullable() || table.catalogTable() == null)
                                && column.defaultValue() == null
                                && column.comment().isEmpty());
    }

    private String selectList() {
        List<Field> old = table.definition().fields();
        boolean kept = definition.fields().subList(0, old.size()).equals(old);
        return String.join(", ", kept ? Lists.concat(List.of("*"), values.subList(old.size(), values.size())) : values);
    }
}
