package dev.tenon.execute.join.probe;

import dev.tenon.execute.join.alternatives.AlternativesIndex;
import dev.tenon.execute.join.hash.HashIndex;
import dev.tenon.execute.join.hash.KeyGroups;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.NestedLoopScan;
import dev.tenon.execute.join.range.MergingIndex;
import dev.tenon.execute.join.range.NearestIndex;
import dev.tenon.execute.join.range.RangeIndex;
import dev.tenon.execute.pipeline.ChunkedRows;
import dev.tenon.execute.pipeline.Chunks;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.setting.Setting;
import dev.tenon.spill.Chunk;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Loads and indexes the build rows of one join as its algorithm requires, and estimates beforehand the memory that this
 * takes.
 */
public record BuildSideFactory(PhysicalJoin join, OperatorContext context) {
    /**
     * The strings of a build side of up to this many rows are output as a dictionary, so that later operators work once
     * per build row.
     */
    private static final int MAX_DICTIONARY_ROWS = Rows.READY_ROWS;

    public List<Type> types() {
        return Layouts.types(join.build().columns());
    }

    /** The {@code join_buffer_size}: the most memory that one join may hold at a time. */
    public long cap() {
        return context.settings().get(Setting.JOIN_BUFFER_SIZE);
    }

    public RandomAccessRows probeRows(List<Chunk> chunks) {
        return new ChunkedRows(chunks, Layouts.types(join.probe().columns()));
    }

    /**
     * Lowers a number of rows, chosen to take {@code bytes} at the average width, to what is safe when the widest rows of
     * the chunks come together. At least 1.
     */
    public static int rowsWithin(List<Chunk> chunks, long bytes, long rows) {
        long tolerated = Math.max(Batch.TARGET_BYTES, bytes + bytes / 2);
        return Chunk.rowsWithin(chunks, tolerated, (int) Math.max(1, Math.min(rows, Capacity.MAX)));
    }

    /** The most memory that the rows and their index can take. */
    public long bytesToHold(List<Chunk> chunks) {
        return Chunk.bytes(chunks) + indexBytes(Chunk.rows(chunks), Chunk.bytes(chunks));
    }

    public long indexBytes(long rows, long bytes) {
        JoinSearch search = join.search();
        return rows
                        * ((search.keys().isEmpty() ? 0 : HashIndex.MAX_BYTES_PER_ROW)
                                + (search.inequalities().isEmpty() ? 0 : RangeIndex.BYTES_PER_ROW)
                                + (search.merges().isEmpty() ? 0 : MergingIndex.bytesPerRow(search))
                                + (search.alternatives().isEmpty() ? 0 : AlternativesIndex.bytesPerRow(join)))
                + bytes * AlternativesIndex.bytesPerByte(join);
    }

    /** Pins {@code bytes} for loading all the chunks at once, if the budget, the cap and the array limits allow it. */
    public boolean tryPin(List<Chunk> chunks, long bytes, Reservation memory) {
        return bytes <= cap() && Chunks.fitInArrays(chunks) && context.tryPin(memory, bytes);
    }

    public BuildSide load(
            List<Chunk> chunks,
            Function<Chunk, Batch> reader,
            MatchFlags matched,
            Reservation memory,
            Parallel parallel) {
        return index(Chunks.load(chunks, reader, types(), memory, parallel), matched, memory, parallel);
    }

    /** Indexes materialized rows, whose memory the caller has reserved. */
    public BuildSide index(Batch rows, MatchFlags matched, Reservation memory, Parallel parallel) {
        boolean nullAware = join.keys().stream().anyMatch(key -> key.nulls() == JoinKey.NullRule.UNKNOWN);
        NullPatterns patterns = nullAware ? new NullPatterns(this, rows, memory) : null;
        BuildSide side = MergingIndex.of(join.search(), input(rows, memory, parallel))
                .map(merging -> new BuildSide(merging.rows(), merging, matched, null))
                .orElseGet(() -> new BuildSide(
                        forOutput(rows), index(join.keys(), rows, matched, memory, parallel), matched, patterns));
        memory.trim();
        return side;
    }

    /** An index for the join's search, with these keys in place of its own. */
    JoinIndex index(List<JoinKey> keys, Batch rows, MatchFlags matched, Reservation memory, Parallel parallel) {
        JoinSearch search = join.search();
        IndexInput input = input(rows, memory, parallel);
        IntPredicate isFinished = join.kind().outputsLeft() ? null : matched::get;
        if (join.algorithm() == JoinAlgorithm.ASOF) {
            return new NearestIndex(search, input);
        } else if (!search.inequalities().isEmpty()) {
            return new RangeIndex(KeyGroups.of(keys, input), search.inequalities(), isFinished, input);
        } else if (!search.alternatives().isEmpty()) {
            return AlternativesIndex.of(join, keys, isFinished, input, context);
        }
        return keys.isEmpty() ? new NestedLoopScan(rows.size()) : HashIndex.of(keys, input);
    }

    Batch forOutput(Batch rows) {
        List<Type> types = types();
        return Batch.of(
                rows.size(),
                IntStream.range(0, types.size())
                        .mapToObj(column -> forOutput(types.get(column), rows.column(column)))
                        .toList());
    }

    private IndexInput input(Batch rows, Reservation memory, Parallel parallel) {
        return new IndexInput(
                join.probe().columns(), join.build().columns(), rows, memory, context.scheduler(), parallel);
    }

    private static Vector forOutput(Type type, Vector column) {
        if (column.size() == 0) {
            return Vectors.repeat(type, null, 1, Scratch.HEAP);
        }
        if (column instanceof BytesVector text && text.size() <= MAX_DICTIONARY_ROWS) {
            return new DictionaryVector(text.size(), Rows.ascending(text.size()), text.withNulls(null), text.nulls());
        }
        return column;
    }
}
