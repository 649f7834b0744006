package dev.tenon.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.json.JsonWriter;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The result of a statement: rows, or the number of rows that it wrote.
 *
 * <p>Rows stream. The query runs only a little ahead of {@link #next}, which therefore may throw its error; it holds
 * memory until the last row has been read or the result is closed, but moves it to disk when other statements need it.
 * Columns are numbered from 0. One thread reads a
 * result, and any may close it.
 */
public final class Result implements AutoCloseable {
    private static final Batch NO_ROWS = Batch.of(0, List.of());

    /** The kind of rows, for a client that formats some kinds specially. */
    public enum Kind {
        ROWS,
        /** The preformatted text of EXPLAIN, SHOW PROFILE or SHOW CREATE. */
        PLAN,
        ADVICE,
        COMPARISON
    }

    private final Execution execution;
    private final List<ColumnInfo> columns;
    private final JavaConversions conversions;
    private final long changedRows;
    private final Kind kind;
    /** Batches after the current one. None is empty. */
    private final Deque<Batch> ahead = new ArrayDeque<>();

    private Batch batch = NO_ROWS;
    private int row;
    private boolean exhausted;

    private Result(Execution execution, List<Field> fields, long changedRows, Kind kind) {
        this.execution = execution;
        this.columns = ColumnInfo.of(fields);
        this.conversions = new JavaConversions(execution.context().environment());
        this.changedRows = changedRows;
        this.kind = kind;
    }

    /** Waits for the first rows, so that most errors come from running the statement, not from reading it. */
    static Result streaming(Execution execution, List<Field> fields) {
        Result result = new Result(execution, fields, 0, Kind.ROWS);
        result.fetch();
        return result;
    }

    static Result of(
            Execution execution, List<Field> fields, List<? extends List<? extends @Nullable Object>> rows, Kind kind) {
        Result result = new Result(execution, fields, 0, kind);
        execution.release();
        if (!rows.isEmpty()) {
            List<Vector> vectors = IntStream.range(0, fields.size())
                    .mapToObj(column -> Vectors.of(
                            fields.get(column).type(),
                            rows.stream().map(row -> row.get(column)).toList()))
                    .toList();
            result.ahead.add(Batch.of(rows.size(), vectors));
        }
        return result;
    }

    static Result ofChange(Execution execution, long changedRows) {
        Result result = new Result(execution, List.of(), changedRows, Kind.ROWS);
        result.exhaust();
        return result;
    }

    /** Whether the statement is of a kind that returns rows, even if it found none. */
    public boolean returnsRows() {
        return !columns.isEmpty();
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the rows are preformatted text. */
    public boolean isPlan() {
        return kind == Kind.PLAN;
    }

    public List<ColumnInfo> columns() {
        return columns;
    }

    /** Warnings that a text file may have been read differently than its writer meant. Each names a line and a remedy. */
    public List<String> warnings() {
        return List.copyOf(execution.warnings());
    }

    /** The rows that INSERT, UPDATE, DELETE, CREATE TABLE AS or COPY wrote or removed; 0 for any other statement. */
    public long changedRows() {
        return changedRows;
    }

    /** Whether {@link #next} would find a row. It may wait for the query. */
    public boolean hasNext() {
        if (exhausted) {
            return false;
        }
        execution.check();
        return row + 1 < batch.size() || !ahead.isEmpty() || execution.guard(this::fetch);
    }

    /** Moves to the next row, or to the first on the first call. Returns whether there is one. */
    public boolean next() {
        if (!hasNext()) {
            exhaust();
            return false;
        }
        if (++row >= batch.size()) {
            batch = ahead.remove();
            row = 0;
        }
        return true;
    }

    /** Runs the query to its end and keeps the unread rows in memory, where they count against {@code memory_limit}. */
    public void buffer() {
        if (!exhausted) {
            execution.guard(this::fetchAll);
        }
    }

    public boolean isNull(int column) {
        return vector(column).isNull(row);
    }

    /** The value without boxing; false for NULL. */
    public boolean getBoolean(int column) {
        return Boolean.TRUE.equals(get(column, Boolean.class));
    }

    /** The value without boxing, less any fraction; 0 for NULL. */
    public long getLong(int column) {
        Vector vector = vector(column);
        if (vector instanceof LongVector longs && type(column).isInteger()) {
            return longs.isNull(row) ? 0 : longs.values()[row];
        }
        return requireNonNullElse(get(column, Long.class), 0L);
    }

    /** The value without boxing; 0 for NULL. */
    public double getDouble(int column) {
        Vector vector = vector(column);
        if (vector.isNull(row)) {
            return 0;
        }
        if (vector instanceof DoubleVector doubles) {
            return doubles.values()[row];
        }
        return type(column).isNumeric()
                ? ((Number) requireNonNull(Vectors.get(type(column), vector, row))).doubleValue()
                : requireNonNull(get(column, Double.class));
    }

    /** The value as {@code CAST(x AS VARCHAR)} gives it. */
    public @Nullable String getString(int column) {
        return get(column, String.class);
    }

    /** The value as {@code to_json(x)} gives it. */
    public @Nullable String getJson(int column) {
        Vector one = vector(column).gather(new int[] {row}, 1, Scratch.HEAP);
        return (String) Vectors.get(
                Type.JSON,
                new JsonWriter(execution.context().environment().timeZone(), Scratch.HEAP).format(type(column), one),
                0);
    }

    /** The value as its column's {@link ColumnInfo#javaClass}. */
    public @Nullable Object get(int column) {
        return get(column, columns.get(column).javaClass());
    }

    /**
     * The value as any class that a {@link Session} accepts for a single parameter, except {@code Path}. It is converted as by
     * CAST, except that an integer class truncates a fraction. A failure leaves the result usable.
     */
    public <T> @Nullable T get(int column, Class<T> javaClass) {
        Vector vector = vector(column);
        Class<?> own = columns.get(column).javaClass();
        try {
            Object value = Vectors.get(type(column), vector, row);
            return value == null
                    ? null
                    : javaClass.cast(conversions.convert(
                            type(column), value, javaClass.isAssignableFrom(own) ? own : javaClass));
        } catch (RuntimeException failure) {
            throw Failures.translate(null, failure);
        }
    }

    /** Its rows as records or, for any other class, as the values of its one column. Closing the stream closes this. */
    <T> Stream<T> stream(Class<T> type) {
        Supplier<T> reader = type.isRecord() ? new RecordType<>(type).readerOf(this) : onlyColumn(type);
        Spliterator<T> rows = new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
            @Override
            public boolean tryAdvance(Consumer<? super T> action) {
                if (!next()) {
                    return false;
                }
                action.accept(execution.guard(reader));
                return true;
            }
        };
        return StreamSupport.stream(rows, false).onClose(this::close);
    }

    /**
     * A reader of one column of the current row. Unlike {@link #get}, it fails on a fraction for an integer class, and on NULL
     * for a primitive.
     */
    Supplier<@Nullable Object> reader(int column, java.lang.reflect.Type generic) {
        Class<?> javaClass = NestedConversions.erasure(generic);
        Class<?> boxed = JavaConversions.boxed(javaClass);
        if (type(column).isNested() && boxed != String.class && !javaClass.isPrimitive()) {
            NestedConversions nested = new NestedConversions(conversions);
            return () -> isNull(column)
                    ? null
                    : nested.convert(
                            type(column), requireNonNull(Vectors.get(type(column), vector(column), row)), generic);
        }
        boolean mayCut =
                JavaConversions.declaredBy(generic).isInteger() && !type(column).isInteger();
        return () -> {
            BigDecimal exact = mayCut ? get(column, BigDecimal.class) : null;
            if (isNull(column)
                    ? javaClass.isPrimitive()
                    : exact != null && exact.stripTrailingZeros().scale() > 0) {
                throw new TenonException(
                        ErrorCode.INVALID_CAST,
                        "Column \"%s\" has %s, which %s cannot hold"
                                .formatted(
                                        columns.get(column).name(),
                                        requireNonNullElse(getString(column), "NULL"),
                                        javaClass.getSimpleName()));
            }
            return get(column, boxed);
        };
    }

    private <T> Supplier<@Nullable T> onlyColumn(Class<T> type) {
        if (columns.size() != 1) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The statement gives " + columns.size() + " columns, so it needs a record, which "
                            + type.getSimpleName() + " is not");
        }
        Supplier<@Nullable Object> reader = reader(0, type);
        Class<T> boxed = JavaConversions.boxed(type);
        return () -> boxed.cast(reader.get());
    }

    /** Stops the query, and returns once its memory is freed. */
    @Override
    public void close() {
        execution.close();
    }

    private Type type(int column) {
        return columns.get(column).type();
    }

    private Vector vector(int column) {
        if (batch.size() == 0) {
            throw new IllegalStateException(
                    "The result is not on a row; read values only after next() has returned true");
        }
        return batch.column(column);
    }

    private boolean fetch() {
        for (Batch next = execution.nextBatch(); next != null; next = execution.nextBatch()) {
            if (next.size() > 0) {
                ahead.add(next);
                return true;
            }
        }
        return false;
    }

    private Reservation fetchAll() {
        Reservation reservation = execution.memory().reserve("the rows of a query that is not read at once");
        while (fetch()) {
            reservation.grow(ahead.getLast().retainedBytes());
        }
        return reservation;
    }

    private void exhaust() {
        exhausted = true;
        batch = NO_ROWS;
        execution.close();
    }
}
