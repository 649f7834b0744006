package dev.tenon.remote;

import static java.util.stream.Collectors.joining;

import dev.tenon.catalog.BatchReader;
import dev.tenon.catalog.ColumnStatistics;
import dev.tenon.catalog.Detection;
import dev.tenon.catalog.Index;
import dev.tenon.catalog.IndexReader;
import dev.tenon.catalog.RemoteSource;
import dev.tenon.catalog.Split;
import dev.tenon.catalog.TableReader;
import dev.tenon.catalog.TableSample;
import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.memory.Reservation;
import dev.tenon.remote.RemoteColumn.Likeness;
import dev.tenon.type.Field;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A table on a server, as one statement found it.
 *
 * @param name what plans and errors call it
 * @param stop null in a plan, which has to be serializable
 */
record RemoteTable(
        String name,
        Connections connections,
        TableName table,
        List<RemoteColumn> columns,
        RemoteStatistics statistics,
        Where filter,
        @Nullable Cancellation stop)
        implements RemoteSource {

    private record Whole(long rowCount) implements Split {
        @Override
        public ValueRange range(int field) {
            return ValueRange.UNKNOWN;
        }
    }

    @Override
    public List<Field> fields() {
        return columns.stream().map(RemoteColumn::field).toList();
    }

    @Override
    public List<? extends Split> splits() {
        return List.of(new Whole(statistics.rows()));
    }

    @Override
    public List<Index> indexes() {
        return statistics.indexes();
    }

    @Override
    public TableSample sample() {
        TableSample sample = TableSample.ofUnknownRows(this);
        for (int field = 0; field < columns.size(); field++) {
            sample.record(field, new ColumnStatistics(statistics.distinct().get(field), 0, List.of(), false, false));
        }
        return sample;
    }

    /** Names ignore case in Tenon, so a query may get another column than it means. */
    @Override
    public Detection detection() {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return new Detection(
                "",
                Map.of(),
                fields().stream()
                        .map(Field::name)
                        .filter(column -> !names.add(column))
                        .map(column ->
                                "%s has columns whose names differ only in case; \"%s\" names the first, and the next is \"%2$s_1\""
                                        .formatted(name, column))
                        .toList());
    }

    /** A key may be dropped there at any time. */
    @Override
    public boolean isUnique(List<Integer> fields) {
        return false;
    }

    @Override
    public boolean ordersAlike(int field) {
        return columns.get(field).likeness() == Likeness.ORDER;
    }

    @Override
    public RemoteSource where(List<Expression> conditions, Map<Column, Integer> fields, Cancellation other) {
        return new RemoteTable(
                name, connections, table, columns, statistics, pushdown().of(conditions, fields), other);
    }

    @Override
    public String query(List<Integer> fields) {
        // A long list says no more than a short one.
        return query(fields, filter).replaceAll("(\\?, \\?, \\?)(?:, \\?)++", "$1, ...");
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        RemoteRows rows = new RemoteRows(this, fields, memory);
        return new BatchReader() {
            @Override
            public void open(Split split) {
                rows.start(Where.ALWAYS);
            }

            @Override
            protected Batch next(int maxRows) {
                return rows.next(maxRows, row -> true);
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }

    @Override
    public IndexReader newIndexReader(Index index, List<Integer> fields, Reservation memory) {
        return new RemoteLookup(this, index, fields, memory);
    }

    Pushdown pushdown() {
        return new Pushdown(connections.server().dialect(), columns);
    }

    String query(List<Integer> fields, Where where) {
        String selected = fields.isEmpty()
                ? "1"
                : fields.stream().map(field -> columns.get(field).selected()).collect(joining(", "));
        return "SELECT " + selected + " FROM " + table.sql(connections.server().dialect())
                + (where.equals(Where.ALWAYS) ? "" : " WHERE " + where.sql());
    }
}
