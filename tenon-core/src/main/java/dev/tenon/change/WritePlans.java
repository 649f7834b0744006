package dev.tenon.change;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.TabletFunction;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Alias;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds the logical plans that write tables and check their keys. */
record WritePlans(ColumnFactory columns) {
    LogicalScan scan(TableSource source) {
        return scan(source, IntStream.range(0, source.fields().size()).boxed().toList());
    }

    LogicalScan scan(TableSource source, List<Integer> fields) {
        List<Field> all = source.fields();
        List<Column> read = fields.stream()
                .map(all::get)
                .map(field -> columns.create(field.name(), field.type()))
                .toList();
        return new LogicalScan(source, new Alias(source.name(), columns.nextId()), read, fields);
    }

    LogicalPlan select(LogicalPlan input, List<? extends Expression> values) {
        return new LogicalProject(
                input,
                values.stream()
                        .map(value -> value instanceof Column column
                                ? Assignment.keep(column)
                                : new Assignment(columns.create("value", value.type()), value))
                        .toList());
    }

    /** Adds the tablet code and sorts, as {@link TableVersion#loadParts} requires. */
    LogicalPlan inStorageOrder(TableDefinition table, LogicalPlan rows, Set<Integer> partitions) {
        List<Column> key =
                table.layout().sortKey().stream().map(rows.columns()::get).toList();
        if (!table.layout().hasTablets()) {
            return sorted(rows, key);
        }
        List<Expression> values = new ArrayList<>(rows.columns());
        values.add(new Call(new TabletFunction(table, partitions), List.copyOf(values)));
        return sortedByTablet(select(rows, values), key);
    }

    /** The index entries for all rows of a table, as {@link StoredTable#loadIndex} requires them. */
    LogicalPlan indexEntries(Table table, Index index) {
        boolean hasTablets = table.definition().layout().hasTablets();
        int address = table.fields().size();
        LogicalScan entries = scan(
                table.addressedSource(),
                Stream.concat(
                                index.fields().stream(),
                                hasTablets ? Stream.of(address, address + 1) : Stream.of(address))
                        .toList());
        List<Column> key = entries.columns().subList(0, index.fields().size());
        return hasTablets ? sortedByTablet(entries, key) : sorted(entries, key);
    }

    /** Groups a source whose first field is an address by part: (part number, addresses, distinct addresses). */
    LogicalPlan addressesByPart(TableSource changes) {
        LogicalScan scan = scan(changes, List.of(0));
        Column address = scan.columns().get(0);
        LogicalPlan parts = select(
                scan, List.of(address, TypedExpressions.call(">>", List.of(address, new Literal(Type.BIGINT, (long)
                        Integer.SIZE)))));
        AggregateCall distinct = new AggregateCall(
                columns.create("rows", Type.BIGINT), AggregateFunction.COUNT, List.of(address), true, Literal.TRUE);
        return new LogicalAggregate(parts, List.of(parts.columns().get(1)), List.of(countRows(), distinct));
    }

    /** The rows of a table whose addresses are not among those given. */
    LogicalPlan remaining(Table table, TableSource addresses) {
        LogicalJoin join = byAddress(JoinKind.LEFT_ANTI, table, addresses);
        return select(join, join.left().columns().subList(0, table.fields().size()));
    }

    /**
     * All rows of a table with the changes applied. A row of {@code changes} is an address followed by the new values of
     * {@code fields}.
     */
    LogicalPlan updated(Table table, TableSource changes, List<Integer> fields) {
        LogicalJoin join = byAddress(JoinKind.LEFT, table, changes);
        List<Column> given = join.right().columns();
        List<Expression> values =
                new ArrayList<>(join.left().columns().subList(0, table.fields().size()));
        for (int index = 0; index < fields.size(); index++) {
            int field = fields.get(index);
            values.set(
                    field,
                    new Case(
                            List.of(new Case.When(new IsNull(given.get(0)), values.get(field))), given.get(index + 1)));
        }
        return select(join, values);
    }

    /** At most one row: a key without NULLs that occurs more than once in the table. */
    LogicalPlan repeatedKey(Table table, List<Integer> key) {
        LogicalScan rows = scan(table.addressedSource(), key);
        Expression known = Expressions.and(rows.columns().stream()
                .map(column -> new Not(new IsNull(column)))
                .toList());
        AggregateCall count = countRows();
        LogicalPlan groups = new LogicalAggregate(new LogicalFilter(rows, known), rows.columns(), List.of(count));
        return new LogicalLimit(
                new LogicalFilter(
                        groups,
                        new Comparison(Comparison.Operator.GREATER, count.column(), new Literal(Type.BIGINT, 1L))),
                0,
                1);
    }

    /** At most one row: a key that occurs in both tables. */
    LogicalPlan sharedKey(Table added, Table old, List<Integer> key) {
        LogicalScan left = scan(added.addressedSource(), key);
        LogicalScan right = scan(old.source(), key);
        Expression equal = Expressions.and(IntStream.range(0, key.size())
                .mapToObj(index -> new Comparison(
                        Comparison.Operator.EQUAL,
                        left.columns().get(index),
                        right.columns().get(index)))
                .toList());
        return new LogicalLimit(new LogicalJoin(JoinKind.LEFT_SEMI, left, right, equal), 0, 1);
    }

    /** The table is the probe side, so its rows keep their order. */
    private LogicalJoin byAddress(JoinKind kind, Table table, TableSource changes) {
        LogicalScan rows = scan(table.addressedSource());
        LogicalScan changed = scan(changes);
        Expression same = new Comparison(
                Comparison.Operator.EQUAL,
                rows.columns().get(table.fields().size()),
                changed.columns().get(0));
        return new LogicalJoin(kind, rows, changed, same, null, true);
    }

    private AggregateCall countRows() {
        return new AggregateCall(
                columns.create("count", Type.BIGINT), AggregateFunction.COUNT_ROWS, List.of(), false, Literal.TRUE);
    }

    private static LogicalPlan sortedByTablet(LogicalPlan endingWithTablet, List<Column> key) {
        List<Column> all = endingWithTablet.columns();
        return sorted(
                endingWithTablet,
                Stream.concat(Stream.of(all.get(all.size() - 1)), key.stream()).toList());
    }

    /** Sorts as {@link KeyRows} compares: ascending, NULLs first. */
    private static LogicalPlan sorted(LogicalPlan rows, List<Column> key) {
        return key.isEmpty()
                ? rows
                : new LogicalSort(
                        rows,
                        key.stream()
                                .map(column -> new SortKey(column, false, true))
                                .toList());
    }
}
