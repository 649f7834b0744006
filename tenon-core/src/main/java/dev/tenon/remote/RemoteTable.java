package dev.tenon.remote;

import static java.util.stream.Collectors.joining;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.source.BatchReader;
import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.IndexReader;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.statistics.ColumnStatistics;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.memory.Reservation;
import dev.tenon.remote.RemoteColumn.Comparability;
import dev.tenon.type.Field;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A remote table as one statement sees it. It is never serialized: on a cluster, the driver reads it.
 *
 * @param name its name in plans and errors
 * @param stop cancels a reader that is waiting for the server
 */
record RemoteTable(
        String name,
        Attachment attachment,
        RemoteTransaction transaction,
        TableName table,
        List<RemoteColumn> columns,
        RemoteStatistics statistics,
        Where filter,
        Cancellation stop)
        implements RemoteSource {

    private record WholeTable(long rowCount) implements Split {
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
        return List.of(new WholeTable(statistics.rows()));
    }

    @Override
    public List<Index> indexes() {
        return transaction.statement().looksUpKeys() ? statistics.indexes() : List.of();
    }

    @Override
    public TableSample sample() {
        TableSample sample = TableSample.ofUnknownRows(this);
        for (int field = 0; field < columns.size(); field++) {
            sample.record(field, new ColumnStatistics(statistics.distinct().get(field), 0, List.of(), false, false));
        }
        return sample;
    }

    /** Warns of columns whose names differ only in case, since {@code SELECT *} adds a number to the later one. */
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
                                "%s has columns whose names differ only in case; in a result, the first keeps its name and the next is \"%s_1\""
                                        .formatted(name, column))
                        .toList());
    }

    /** Always false, since the server may drop a key at any time. */
    @Override
    public boolean isUnique(List<Integer> fields) {
        return false;
    }

    @Override
    public boolean hasProvisionalType(int field) {
        return columns.get(field).codec() == Codec.UNSIZED_DECIMAL;
    }

    @Override
    public boolean hasSameOrder(int field) {
        return columns.get(field).comparability() == Comparability.ORDER;
    }

    @Override
    public RemoteSource where(List<Expression> conditions, Map<Column, Integer> fields, Cancellation other) {
        return new RemoteTable(
                name,
                attachment,
                transaction,
                table,
                columns,
                statistics,
                pushdown().of(conditions, fields),
                other);
    }

    @Override
    public String query(List<Integer> fields) {
        // For EXPLAIN: omit character set conversions, and shorten long lists.
        return query(fields, filter)
                .replaceAll("CONVERT\\(\\? USING \\w+\\) COLLATE `\\w+`", "?")
                .replaceAll("(\\?, \\?, \\?)(?:, \\?)++", "$1, ...");
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        RemoteRows rows = new RemoteRows(this, fields, memory);
        return new BatchReader() {
            private boolean started;

            @Override
            public void open(Split split) {
                started = false;
            }

            @Override
            protected Batch next(int maxRows) {
                Batch batch = started ? rows.next() : rows.start(Where.ALWAYS, false, maxRows, row -> true);
                started = true;
                return batch;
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
        return new Pushdown(transaction.dialect(), columns);
    }

    String query(List<Integer> fields, Where where) {
        String selected = fields.isEmpty()
                ? "1"
                : fields.stream().map(field -> columns.get(field).selected()).collect(joining(", "));
        return "SELECT " + selected + " FROM " + table.sql(transaction.dialect())
                + (where.equals(Where.ALWAYS) ? "" : " WHERE " + where.sql());
    }
}
