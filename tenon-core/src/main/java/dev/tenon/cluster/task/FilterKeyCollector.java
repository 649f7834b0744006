package dev.tenon.cluster.task;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.BatchCodec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects the build keys of one task, from which the driver makes a runtime filter for the whole stage. Keys are
 * smaller than partial filters, each of which would have to be sized for the keys of all tasks. Past
 * the limits on rows and bytes, it keeps only their minimum and maximum.
 */
final class FilterKeyCollector {
    private final StageDescriptor.FilterKeyRequest request;
    private final int[] positions;
    private final BatchCodec codec = new BatchCodec();
    private final List<byte[]> blocks = new ArrayList<>();
    private final Map<Column, LongRange> ranges = new HashMap<>();
    private final long maxBytes;
    private final Reservation memory;
    private long rows;
    private boolean complete = true;

    FilterKeyCollector(StageDescriptor descriptor, List<Column> layout, Reservation memory) {
        this.request = descriptor.keys();
        this.maxBytes = descriptor.maxKeyBytes();
        this.memory = memory;
        this.positions = Layouts.positions(request.columns(), layout);
        request.columns().forEach(key -> ranges.put(key, LongRange.EMPTY));
    }

    void add(Batch batch, Scratch scratch) {
        Batch keys = batch.project(positions);
        rows += keys.size();
        if (complete && (rows > request.maxRows() || (positions.length > 0 && !tryKeep(keys)))) {
            complete = false;
            blocks.clear();
            memory.close();
        }
        ranges.replaceAll((key, range) -> range.union(LongRange.of(Keys.abbreviated(
                Keys.canonical(key.type(), keys.column(request.columns().indexOf(key)), scratch), scratch))));
    }

    TaskReport.FilterKeys keys(boolean inline) {
        return new TaskReport.FilterKeys(inline || !complete ? null : blocks, ranges);
    }

    private boolean tryKeep(Batch keys) {
        for (Batch slice : BatchSplitter.split(keys)) {
            byte[] block = codec.encode(slice);
            if (memory.bytes() + block.length > maxBytes || !memory.tryGrow(block.length, null)) {
                return false;
            }
            blocks.add(block);
        }
        return true;
    }
}
