package dev.tenon.bind.scope;

import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Partition;
import dev.tenon.catalog.layout.Partitioning;
import dev.tenon.catalog.layout.TabletSelection;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.sql.tree.Name;
import dev.tenon.type.Field;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Resolves the names of the columns and partitions of a stored table. */
public final class TableElementResolver {
    private TableElementResolver() {}

    public static List<Integer> fieldsOf(TableDefinition table, List<Name> names) {
        BindErrors.requireDistinct(names, "Column");
        return names.stream().map(name -> fieldOf(table, name)).toList();
    }

    /** The index of the field with this name. */
    private static int fieldOf(TableDefinition table, Name name) {
        List<String> names = table.fields().stream().map(Field::name).toList();
        return IntStream.range(0, names.size())
                .filter(field -> name.matches(names.get(field)))
                .findFirst()
                .orElseThrow(() -> NameErrors.columnOf("\"" + table.name() + "\"", name, names));
    }

    /** The ids of the named partitions, or of all partitions if {@code names} is empty. */
    public static Set<Integer> partitionIds(Table table, List<Name> names) {
        return names.isEmpty()
                ? TabletSelection.all(table.definition().layout()).partitions()
                : names.stream()
                        .map(name -> partition(table.definition(), name).id())
                        .collect(Collectors.toSet());
    }

    public static Partition partition(TableDefinition table, Name name) {
        Partitioning partitioning = partitioningOf(table, name);
        return partitioning
                .find(name.text())
                .orElseThrow(() -> new TenonException(
                        ErrorCode.UNKNOWN_OBJECT,
                        "Table \"" + table.name() + "\" has no partition \"" + name.text() + "\""
                                + NearNames.suggestion(
                                        name.text(),
                                        partitioning.partitions().stream()
                                                .map(Partition::name)
                                                .toList()),
                        name.position()));
    }

    public static Partitioning partitioningOf(TableDefinition table, Name partition) {
        if (!table.layout().partitioning().isDeclared()) {
            throw BindErrors.invalid(
                    "Table \"" + table.name() + "\" was created without PARTITION BY", partition.position());
        }
        return table.layout().partitioning();
    }

    /** As {@link #fieldsOf}, for a key, an index, buckets or partitions. The stored format has no order or hash of nested values. */
    public static List<Integer> keyFieldsOf(TableDefinition table, List<Name> names) {
        List<Integer> fields = fieldsOf(table, names);
        for (int index = 0; index < fields.size(); index++) {
            if (table.types(fields).get(index).isNested()) {
                throw BindErrors.unsupported(
                        "A list, struct or map in a table's key, index, buckets or partitions",
                        names.get(index).position());
            }
        }
        return fields;
    }
}
