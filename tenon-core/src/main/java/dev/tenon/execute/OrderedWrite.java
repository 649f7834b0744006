package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Feeds a query's rows to a writer: the query's threads encode pieces, and the calling thread appends them in order. */
final class OrderedWrite<P> {
    /** A piece of wide rows ends early, so that the pieces in flight stay a small part of the memory. */
    private static final long MAX_PIECE_BYTES = 32L << 20;

    /** The pieces in flight cannot spill, so together they stay within this part of the memory limit. */
    private static final int SHARE_OF_BUDGET = 4;

    private final long maxPieceBytes;
    private final TableWriter<P> writer;
    private final Scheduler scheduler;
    private final Reservation memory;
    private final Deque<Piece<P>> encoding = new ArrayDeque<>();
    private final CompletableFuture<P> stopped = new CompletableFuture<>();
    private final List<Batch> batches = new ArrayList<>();
    private long pieceRows;
    private long pieceBytes;

    private record Piece<P>(CompletableFuture<P> encoded, long bytes) {}

    OrderedWrite(TableWriter<P> writer, Scheduler scheduler, Reservation memory, long memoryLimit) {
        this.maxPieceBytes = Math.min(MAX_PIECE_BYTES, memoryLimit / SHARE_OF_BUDGET / (scheduler.threads() + 1));
        this.writer = writer;
        this.scheduler = scheduler;
        this.memory = memory;
        scheduler.onStop(stopped::completeExceptionally);
    }

    /** Returns the number of rows. */
    long writeAll(Supplier<@Nullable Batch> rows) {
        long written = 0;
        for (Batch batch = rows.get(); batch != null; batch = rows.get()) {
            memory.grow(batch.retainedBytes());
            batches.add(batch);
            pieceBytes += batch.retainedBytes();
            pieceRows += batch.size();
            written += batch.size();
            if (pieceRows >= writer.rowsPerPiece() || pieceBytes >= maxPieceBytes) {
                startPiece();
                appendDownTo(scheduler.threads());
            }
        }
        if (!batches.isEmpty()) {
            startPiece();
        }
        appendDownTo(0);
        return written;
    }

    private void startPiece() {
        List<Batch> piece = List.copyOf(batches);
        encoding.add(
                new Piece<>(CompletableFuture.supplyAsync(() -> writer.encode(piece), scheduler::submit), pieceBytes));
        batches.clear();
        pieceRows = 0;
        pieceBytes = 0;
    }

    private void appendDownTo(int inFlight) {
        while (encoding.size() > inFlight) {
            Piece<P> piece = encoding.remove();
            writer.append(await(piece.encoded()));
            memory.shrink(piece.bytes());
        }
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
