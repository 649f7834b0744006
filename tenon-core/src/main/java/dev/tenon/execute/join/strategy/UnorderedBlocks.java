package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.DeferredBuildRows;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.pipeline.ChunkedRows;
import dev.tenon.execute.pipeline.Chunks;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.Chunk;
import dev.tenon.vector.Capacity;
import java.util.List;

/** Build rows in no particular order, so that every block must meet every piece. */
final class ChunkPieces implements BuildPieces {
    private final BuildSideFactory buildSideFactory;
    private final List<Chunk> chunks;
    private final List<List<Chunk>> pieces;
    private final int[] firstRows;
    private final MatchFlags matched;

    /** Pieces that take at most {@code pieceBytes} when loaded, or are one chunk. The chunks stay the caller's. */
    ChunkPieces(BuildSideFactory buildSideFactory, List<Chunk> chunks, long pieceBytes, Reservation memory) {
        this.buildSideFactory = buildSideFactory;
        this.chunks = chunks;
        this.pieces = Chunks.groups(
                chunks,
                chunk -> chunk.bytes() + buildSideFactory.indexBytes(chunk.rows()),
                Math.min(pieceBytes, Capacity.MAX));
        this.firstRows = new int[pieces.size()];
        for (int piece = 1; piece < pieces.size(); piece++) {
            firstRows[piece] = Capacity.checked(firstRows[piece - 1] + Chunk.rows(pieces.get(piece - 1)));
        }
        this.matched = MatchFlags.of(buildSideFactory.join().kind(), Chunk.rows(chunks), memory);
    }

    int count() {
        return pieces.size();
    }

    @Override
    public Span spanFor(List<ProbeRows> block) {
        return new Span(0, pieces.size());
    }

    @Override
    public BuildSide load(int piece, Reservation memory) {
        return buildSideFactory.load(
                pieces.get(piece), Chunk::read, matched.from(firstRows[piece]), memory, Parallel.SERIAL);
    }

    @Override
    public Source owedRows() {
        return DeferredBuildRows.of(
                buildSideFactory.join(),
                new ChunkedRows(chunks, buildSideFactory.types()),
                matched,
                buildSideFactory.context());
    }
}
