package dev.tenon.bind;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ConstantBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.TableElementResolver;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Partition;
import dev.tenon.catalog.layout.Partition.Bound;
import dev.tenon.catalog.layout.Partitioning;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.TableClauses;
import dev.tenon.type.Type;
import dev.tenon.vector.KeyRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Binds the partition definitions of CREATE TABLE and ALTER TABLE, and checks that they do not overlap. */
public final class PartitionBinder {
    private final OuterScope outerScope;

    public PartitionBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
    }

    public TableDefinition bind(TableDefinition table, TableClauses.PartitionBy clause) {
        Partitioning.Kind kind = clause.list() ? Partitioning.Kind.LIST : Partitioning.Kind.RANGE;
        Partitioning none =
                new Partitioning(kind, TableElementResolver.keyFieldsOf(table, clause.columns()), List.of());
        return with(table.withLayout(table.layout().with(none)), clause.partitions());
    }

    public TableDefinition with(TableDefinition table, List<TableClauses.PartitionValues> added) {
        Partitioning partitioning = table.layout().partitioning();
        List<Type> types = table.types(partitioning.fields());
        List<Partition> partitions = new ArrayList<>(partitioning.partitions());
        if (partitions.size() + added.size() > Partitioning.MAX_COUNT) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A table has at most " + Partitioning.MAX_COUNT + " partitions",
                    added.get(0).name().position());
        }
        int id = partitions.stream().mapToInt(Partition::id).max().orElse(-1);
        for (TableClauses.PartitionValues values : added) {
            Name name = values.name();
            values.properties().forEach(property -> LayoutBinder.requireIgnored(property.key(), List.of()));
            if (TableElementResolver.partitioningOf(table, name)
                    .with(partitions)
                    .find(name.text())
                    .isPresent()) {
                throw new TenonException(
                        ErrorCode.ALREADY_EXISTS, "Partition \"" + name.text() + "\" already exists", name.position());
            } else if ((partitioning.kind() == Partitioning.Kind.LIST) != (values.upper() == null)) {
                throw BindErrors.invalid(
                        "A " + partitioning.kind() + " partition takes VALUES "
                                + (values.upper() == null ? "LESS THAN" : "IN"),
                        name.position());
            } else if (values.upper() == null) {
                partitions.add(new Partition(
                        ++id,
                        name.text(),
                        Bound.LEAST,
                        Bound.GREATEST,
                        values.keys().stream().map(key -> key(key, types)).toList()));
            } else {
                addRange(partitions, ++id, values, types);
            }
        }
        if (!added.isEmpty()) {
            requireListedOnce(
                    partitions, types, added.get(added.size() - 1).name().position());
        }
        return table.withLayout(table.layout().with(partitioning.with(List.copyOf(partitions))));
    }

    /** Inserts a range partition in key order. Without a lower bound, it starts where the preceding partition ends. */
    private void addRange(List<Partition> partitions, int id, TableClauses.PartitionValues values, List<Type> types) {
        Bound upper = bound(requireNonNull(values.upper()), types);
        int index = partitions.size();
        while (index > 0 && partitions.get(index - 1).lower().compare(types, upper) >= 0) {
            index--;
        }
        Bound before = index == 0 ? Bound.LEAST : partitions.get(index - 1).upper();
        Bound lower = values.lower() == null ? before : bound(values.lower(), types);
        Name name = values.name();
        if (index > 0 && (before.compare(types, lower) > 0 || before.compare(types, upper) >= 0)) {
            throw BindErrors.invalid(
                    "Partition \"" + name.text() + "\" overlaps partition \""
                            + partitions.get(index - 1).name() + "\"",
                    name.position());
        } else if (lower.compare(types, upper) >= 0) {
            throw BindErrors.invalid("Partition \"" + name.text() + "\" ends before it starts", name.position());
        }
        partitions.add(index, new Partition(id, name.text(), lower, upper, List.of()));
    }

    private Bound bound(List<SqlExpression> expressions, List<Type> types) {
        List<Object> values = new ArrayList<>();
        for (SqlExpression expression : expressions) {
            if (expression instanceof SqlExpression.ColumnReference word
                    && word.column().lowerCase().matches("(max|min)_?value")) {
                return new Bound(values, word.column().lowerCase().startsWith("max"));
            } else if (values.size() == types.size()) {
                throw BindErrors.invalid(
                        "The partition key has only " + BindErrors.count(types.size(), "column"),
                        expression.position());
            }
            Object value = ConstantBinder.evaluateExactly(
                            expression, types.get(values.size()), Clause.DEFINITION, outerScope)
                    .value();
            if (value == null) {
                throw BindErrors.invalid(
                        "NULL cannot bound a range; it belongs to the partition that has no lower bound",
                        expression.position());
            }
            values.add(value);
        }
        return new Bound(values, false);
    }

    private List<@Nullable Object> key(List<SqlExpression> expressions, List<Type> types) {
        if (expressions.size() != types.size()) {
            throw BindErrors.invalid(
                    "The partition key has " + BindErrors.count(types.size(), "column"),
                    expressions.get(0).position());
        }
        List<@Nullable Object> key = new ArrayList<>();
        expressions.forEach(expression ->
                key.add(ConstantBinder.evaluateExactly(expression, types.get(key.size()), Clause.DEFINITION, outerScope)
                        .value()));
        return key;
    }

    private static void requireListedOnce(List<Partition> partitions, List<Type> types, Position position) {
        Map<KeyRows, String> owners = new TreeMap<>((one, other) -> one.compare(0, other, 0));
        for (Partition partition : partitions) {
            for (List<@Nullable Object> key : partition.keys()) {
                String earlier = owners.put(KeyRows.of(types, List.of(key)), partition.name());
                if (earlier != null) {
                    throw BindErrors.invalid(
                            "Partition \"" + partition.name() + "\" lists " + key + ", which partition \"" + earlier
                                    + "\" has already",
                            position);
                }
            }
        }
    }
}
