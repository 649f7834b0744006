package dev.tenon.remote;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.source.BatchReader;
import dev.tenon.catalog.source.IndexReader;
import dev.tenon.catalog.source.KeyRanges;
import dev.tenon.catalog.source.Split;
import dev.tenon.expression.Comparison;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The index reader of a remote table: looks up keys in batches, one query for each batch.
 *
 * <p>A case-insensitive server returns the same rows for {@code 'a'} as for {@code 'A'}. So each query keeps only the rows
 * that match its own keys exactly, or the join would see duplicates.
 */
final class RemoteLookup extends BatchReader implements IndexReader {
    /** MariaDB turns a list of 1,000 into a subquery. */
    private static final int KEYS_PER_QUERY = 999;

    private final RemoteRows rows;
    private final Pushdown pushdown;
    private final List<Integer> keyFields;
    private final List<Type> keyTypes;

    /** The position of each key field among the fields that are read. */
    private final int[] keyColumns;

    private List<Range> unsent = List.of();
    private List<Range> sent = List.of();
    private boolean needsOneRow;
    private long probes;
    private long fetches;

    /** One range of {@link KeyRanges}: each bound has values for a prefix of the key. */
    private record Range(List<@Nullable Object> low, List<@Nullable Object> high) {
        boolean agreesIn(int key) {
            return key < Math.min(low.size(), high.size()) && Objects.equals(low.get(key), high.get(key));
        }
    }

    RemoteLookup(RemoteTable table, Index index, List<Integer> fields, Reservation memory) {
        List<Integer> read = Stream.concat(fields.stream(), index.fields().stream())
                .distinct()
                .toList();
        this.rows = new RemoteRows(table, read, memory);
        this.pushdown = table.pushdown();
        this.keyFields = index.fields();
        this.keyTypes = keyFields.stream()
                .map(field -> table.columns().get(field).field().type())
                .toList();
        this.keyColumns = keyFields.stream().mapToInt(read::indexOf).toArray();
    }

    @Override
    public void open(Split split) {
        KeyRanges ranges = (KeyRanges) split;
        rows.close();
        unsent = IntStream.range(0, ranges.low().size())
                .mapToObj(row -> new Range(values(ranges.low(), row), values(ranges.high(), row)))
                .toList();
        // The one range that has no key at all is the whole table.
        needsOneRow = ranges.firstMatchOnly()
                && ranges.low().columnCount() + ranges.high().columnCount() == 0;
    }

    @Override
    protected Batch next(int maxRows) {
        Batch batch = rows.next();
        while (batch.size() == 0 && !unsent.isEmpty()) {
            batch = sendNextKeys(maxRows);
        }
        fetches += batch.size();
        return batch;
    }

    @Override
    public Counters counters() {
        return new Counters(probes, fetches, 0, Set.of());
    }

    @Override
    public void close() {
        rows.close();
    }

    private Batch sendNextKeys(int maxRows) {
        int count = Math.min(KEYS_PER_QUERY, unsent.size());
        Where where = where(unsent.subList(0, count));
        while (count > 1 && !where.fits()) {
            count /= 2;
            where = where(unsent.subList(0, count));
        }
        sent = unsent.subList(0, count);
        unsent = unsent.subList(count, unsent.size());
        probes += count;
        return rows.start(where.fits() ? where : Where.ALWAYS, needsOneRow, maxRows, this::hasSentKey);
    }

    private Where where(List<Range> ranges) {
        Where first = ranges.stream().allMatch(range -> range.agreesIn(0))
                ? pushdown.in(
                        keyFields.get(0),
                        ranges.stream().map(range -> range.low().get(0)).toList())
                : Where.ALWAYS;
        if (ranges.stream()
                .allMatch(range ->
                        range.agreesIn(0) && range.low().size() + range.high().size() == 2)) {
            return first;
        }
        // The list adds nothing to the OR, but H2 uses no index without it.
        return Where.all(
                List.of(first, Where.any(ranges.stream().map(this::where).toList())));
    }

    /** Translates a range: equalities for the common prefix of its bounds, then bounds on the next field. NULL sorts first. */
    private Where where(Range range) {
        List<Where> parts = new ArrayList<>();
        int key = 0;
        for (; range.agreesIn(key); key++) {
            parts.add(pushdown.in(keyFields.get(key), range.low().subList(key, key + 1)));
        }
        Object low = key < range.low().size() ? range.low().get(key) : null;
        Object high = key < range.high().size() ? range.high().get(key) : null;
        if (low != null) {
            parts.add(pushdown.compare(keyFields.get(key), Comparison.Operator.GREATER_OR_EQUAL, low));
        }
        if (high != null) {
            parts.add(pushdown.compare(keyFields.get(key), Comparison.Operator.LESS_OR_EQUAL, high));
        }
        return Where.all(parts);
    }

    private boolean hasSentKey(List<@Nullable Object> row) {
        int first = 0;
        for (int last = sent.size(); first < last; ) {
            int middle = (first + last) >>> 1;
            if (compare(row, sent.get(middle).high()) > 0) {
                first = middle + 1;
            } else {
                last = middle;
            }
        }
        return first < sent.size() && compare(row, sent.get(first).low()) >= 0;
    }

    private int compare(List<@Nullable Object> row, List<@Nullable Object> end) {
        int order = 0;
        for (int key = 0; order == 0 && key < end.size(); key++) {
            Object value = row.get(keyColumns[key]);
            Object bound = end.get(key);
            order = value == null || bound == null
                    ? Boolean.compare(value != null, bound != null)
                    : Values.compare(keyTypes.get(key), value, bound);
        }
        return order;
    }

    private List<@Nullable Object> values(Batch ends, int row) {
        return IntStream.range(0, ends.columnCount())
                .<@Nullable Object>mapToObj(key -> Vectors.get(keyTypes.get(key), ends.column(key), row))
                .toList();
    }
}
