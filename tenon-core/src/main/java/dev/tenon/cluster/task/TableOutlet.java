package dev.tenon.cluster.task;

import dev.tenon.catalog.source.DivisibleWriter;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Outlet;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Gives a task's rows to a writer of its own, a piece at a time. */
final class TableOutlet<P> implements Outlet, AutoCloseable {
    /** A piece cannot spill, and is in memory twice while it is encoded. */
    private static final int BUFFERS_PER_PIECE = 4;

    private final DivisibleWriter<P> writer;
    private final Reservation memory;
    private final long maxPieceBytes;
    private final List<Batch> piece = new ArrayList<>();
    private int pieceRows;

    TableOutlet(DivisibleWriter<P> writer, OperatorContext context) {
        this.writer = writer;
        this.memory = context.reserve("rows being written");
        this.maxPieceBytes = BUFFERS_PER_PIECE * context.bufferBytes();
    }

    @Override
    public void accept(Batch batch) {
        Batch copy = batch.copy();
        memory.grow(copy.retainedBytes());
        piece.add(copy);
        pieceRows += copy.size();
        if (pieceRows >= writer.rowsPerPiece() || memory.bytes() >= maxPieceBytes) {
            appendPiece();
        }
    }

    @Override
    public boolean isFull() {
        return false;
    }

    @Override
    public void finish() {
        appendPiece();
        writer.commit();
    }

    Serializable receipt() {
        return writer.receipt();
    }

    @Override
    public void close() {
        writer.close();
    }

    private void appendPiece() {
        if (!piece.isEmpty()) {
            writer.append(writer.encode(piece));
        }
        piece.clear();
        pieceRows = 0;
        memory.resize(0);
    }
}
