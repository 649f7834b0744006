package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes a query's rows to a {@link TableWriter} in pieces: runs of rows that are encoded together, such as row groups.
 * The query's threads encode them, and the calling thread appends them in order. The pieces in flight cannot spill, so
 * their number and size follow from the memory limit.
 */
final class OrderedWrite<P> {
    /** A piece of wide rows ends at this size, however much memory there is. */
    private static final long MAX_PIECE_BYTES = 32L << 20;

    /**
     * Each piece leaves its first key, and metadata for each column, in memory until the file is complete. So below these
     * sizes a piece grows further, and fewer are in flight.
     */
    private static final int MIN_ROWS = 64;

    private static final long MIN_BYTES_PER_COLUMN = 16 << 10;

    /** The pieces in flight together stay within this part of the memory limit. */
    private static final int SHARE_OF_BUDGET = 4;

    /** An encoder concatenates one column at a time, and writes it to a buffer that doubles. */
    private static final int COPIES_OF_A_COLUMN = 3;

    private final long maxBytesInFlight;
    private final TableWriter<P> writer;
    private final Scheduler scheduler;
    private final Reservation memory;
    private final Deque<Piece<P>> encoding = new ArrayDeque<>();
    private final CompletableFuture<P> stopped = new CompletableFuture<>();
    private final List<Batch> batches = new ArrayList<>();
    private long pieceRows;
    private long pieceBytes;

    /** For each column of the open piece, its strings as they are written out. */
    private long[] stringBytes = {};

    private record Piece<P>(CompletableFuture<P> encoded, long reservedBytes) {}

    OrderedWrite(TableWriter<P> writer, Scheduler scheduler, Reservation memory, long memoryLimit) {
        this.maxBytesInFlight = memoryLimit / SHARE_OF_BUDGET;
        this.writer = writer;
        this.scheduler = scheduler;
        this.memory = memory;
        scheduler.onStop(stopped::completeExceptionally);
    }

    /** Returns the number of rows. */
    long writeAll(Supplier<@Nullable Batch> rows) {
        long written = 0;
        for (Batch batch = rows.get(); batch != null; batch = rows.get()) {
            add(batch);
            written += batch.size();
            if (pieceRows >= writer.preferredRows() || isPieceFull()) {
                startPiece();
            }
        }
        if (!batches.isEmpty()) {
            startPiece();
        }
        while (!encoding.isEmpty()) {
            appendOldest();
        }
        return written;
    }

    private void add(Batch batch) {
        if (!tryReserve(batch.retainedBytes())) {
            memory.grow(batch.retainedBytes());
        }
        if (batches.isEmpty()) {
            stringBytes = new long[batch.columnCount()];
        }
        Arrays.setAll(
                stringBytes,
                column -> stringBytes[column] + batch.column(column).stringBytes());
        batches.add(batch);
        pieceBytes += batch.retainedBytes();
        pieceRows += batch.size();
    }

    private boolean isPieceFull() {
        boolean isSmall = pieceRows < MIN_ROWS || pieceBytes < MIN_BYTES_PER_COLUMN * stringBytes.length;
        long share = maxBytesInFlight / (isSmall ? 2 : scheduler.threads() + 1);
        return pieceBytes >= MAX_PIECE_BYTES || pieceBytes + encodingBytes() >= share;
    }

    private long encodingBytes() {
        return COPIES_OF_A_COLUMN * Arrays.stream(stringBytes).max().orElse(0);
    }

    private void startPiece() {
        long extra = encodingBytes();
        while (!encoding.isEmpty() && memory.bytes() + extra > maxBytesInFlight) {
            appendOldest();
        }
        if (!tryReserve(extra)) {
            // Under a small limit, a piece of one ordinary batch must still be written.
            extra = Math.max(0, extra - COPIES_OF_A_COLUMN * Batch.TARGET_BYTES);
            memory.grow(extra);
        }
        List<Batch> piece = List.copyOf(batches);
        encoding.add(new Piece<>(
                CompletableFuture.supplyAsync(() -> writer.encode(piece), scheduler::submit), pieceBytes + extra));
        batches.clear();
        pieceRows = 0;
        pieceBytes = 0;
        while (encoding.size() > scheduler.threads()) {
            appendOldest();
        }
    }

    /** Makes room, if need be, by finishing the pieces in flight. */
    private boolean tryReserve(long bytes) {
        while (!memory.tryGrow(bytes, null)) {
            if (encoding.isEmpty()) {
                return false;
            }
            appendOldest();
        }
        return true;
    }

    private void appendOldest() {
        Piece<P> piece = encoding.remove();
        writer.append(await(piece.encoded()));
        memory.shrink(piece.reservedBytes());
    }

    /** A query that has stopped runs no more tasks, so the piece may never come. */
    private P await(CompletableFuture<P> encoded) {
        try {
            return encoded.applyToEither(stopped, Function.identity()).join();
        } catch (CompletionException failure) {
            throw TenonException.from(requireNonNull(failure.getCause()));
        }
    }
}
