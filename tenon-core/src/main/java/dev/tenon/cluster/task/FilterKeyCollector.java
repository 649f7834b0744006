package dev.tenon.cluster.task;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.expression.Column;
import dev.tenon.spill.BatchCodec;
import dev.tenon.type.Storage;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects the build keys of one task, from which the driver makes a runtime filter for the whole stage. Keys are
 * smaller than partial filters, each of which would have to be sized for the keys of all tasks.
 */
final class FilterKeyCollector {
    private final StageDescriptor.FilterKeyRequest request;
    private final int[] positions;
    private final BatchCodec codec = new BatchCodec();
    private final List<byte[]> blocks = new ArrayList<>();
    private final Map<Column, LongRange> ranges = new HashMap<>();
    private long rows;

    FilterKeyCollector(StageDescriptor.FilterKeyRequest request, List<Column> layout) {
        this.request = request;
        this.positions = Layouts.positions(request.columns(), layout);
        request.columns().stream()
                .filter(key -> Keys.canonicalType(key.type()).storage() == Storage.LONG)
                .forEach(key -> ranges.put(key, LongRange.EMPTY));
    }

    void add(Batch batch, Scratch scratch) {
        Batch keys = batch.project(positions);
        rows += keys.size();
        if (rows > request.maxRows()) {
            blocks.clear();
        } else if (positions.length > 0) {
            blocks.add(codec.encode(keys));
        }
        ranges.replaceAll((key, range) -> range.union(LongRange.of((LongVector)
                Keys.canonical(key.type(), keys.column(request.columns().indexOf(key)), scratch))));
    }

    TaskReport.FilterKeys keys(boolean inline) {
        return new TaskReport.FilterKeys(inline || rows > request.maxRows() ? null : blocks, ranges);
    }
}
