package dev.tenon.session;

import dev.tenon.bind.context.ParameterValue;
import dev.tenon.catalog.source.GivenRows;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Environment;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.setting.Setting;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.spill.SpillFile;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.VectorBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Buffers rows from a Java program as column batches, until one INSERT consumes them all. The batches can spill, since any number of sessions may be loading at once. One thread uses it. */
final class RowBuffer implements AutoCloseable {
    private static final int BATCH_ROWS = 8192;

    private final List<Field> fields;
    private final Environment environment;
    private final MemoryAccount account;
    private final SpillFile file;
    private final ChunkStore store;
    private final int batchRows;
    private final long fullBytes;
    private final List<GivenRows.Part> parts = new ArrayList<>();
    private final List<Chunk> chunks = new ArrayList<>();
    private final @Nullable Object[] converted;
    private final VectorBuilder[] builders;
    private int building;
    private long bytes;

    RowBuffer(List<Field> fields, Session session) {
        MemoryBudget budget = session.engine().memory();
        this.fields = fields;
        this.environment = new Environment(session.settings().get(Setting.TIME_ZONE), Instant.now());
        this.account = budget.openAccount();
        this.file = new SpillFile(session.engine().temporaryFiles(session.settings()));
        this.store = new ChunkStore(
                account.reserve("the rows that a program adds"), file, Long.MAX_VALUE, (rows, size) -> {});
        account.register(store);
        this.batchRows = Math.min(BATCH_ROWS, Batch.maxRows(fields.size()));
        this.fullBytes = Math.min(64L << 20, budget.limit() / 16);
        this.converted = new Object[fields.size()];
        this.builders =
                fields.stream().map(field -> VectorBuilder.of(field.type(), 0)).toArray(VectorBuilder[]::new);
    }

    /** Adds the whole row or, if a value does not convert, nothing of it. */
    void add(List<? extends @Nullable Object> row) {
        if (row.size() != converted.length) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The row has " + row.size() + " values for the columns "
                            + fields.stream().map(Field::name).toList());
        }
        for (int column = 0; column < converted.length; column++) {
            converted[column] = convert(fields.get(column), row.get(column));
        }
        long text = 0;
        for (int column = 0; column < converted.length; column++) {
            builders[column].add(converted[column]);
            text += builders[column].stringBytes();
        }
        if (++building == batchRows || text > BatchSplitter.MAX_STRING_BYTES) {
            endBatch();
        }
    }

    /** Whether it holds enough to be worth a statement. */
    boolean isFull() {
        return bytes >= fullBytes;
    }

    boolean isEmpty() {
        return building == 0 && parts.isEmpty();
    }

    /** Passes the rows to a statement, as the value of a parameter in FROM, and empties the buffer. */
    <T> T drain(Function<ParameterValue.Rows, T> statement) {
        try {
            endBatch();
            return statement.apply(new ParameterValue.Rows(new GivenRows(fields, List.copyOf(parts))));
        } finally {
            parts.clear();
            bytes = 0;
            chunks.forEach(Chunk::free);
            chunks.clear();
        }
    }

    @Override
    public void close() {
        account.close();
        file.close();
    }

    private @Nullable Object convert(Field field, @Nullable Object value) {
        try {
            return Parameters.as(field.type(), value, environment);
        } catch (TenonException failure) {
            throw new TenonException(
                    failure.code(), "In column \"" + field.name() + "\": " + failure.getMessage(), failure);
        }
    }

    private void endBatch() {
        if (building > 0) {
            Batch batch = Batch.of(
                    building, Arrays.stream(builders).map(VectorBuilder::build).toList());
            // The next is likely to be as large.
            Arrays.setAll(
                    builders,
                    column -> VectorBuilder.of(
                            fields.get(column).type(),
                            batch.size(),
                            Math.min(
                                    BatchSplitter.MAX_STRING_BYTES,
                                    batch.column(column).stringBytes())));
            building = 0;
            bytes += batch.retainedBytes();
            // Added first, so that no row is lost if the batch must spill and cannot.
            parts.add(GivenRows.Part.of(batch));
            Chunk chunk = store.add(batch);
            chunks.add(chunk);
            parts.set(parts.size() - 1, new GivenRows.Part(chunk.rows(), chunk::read));
        }
    }
}
