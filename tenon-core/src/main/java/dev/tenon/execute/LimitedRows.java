package dev.tenon.execute;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;

/** LIMIT and OFFSET. The rows kept are the first in the input's order, however many threads read it. */
final class LimitedRows {
    private final PhysicalPlan.Limit limit;
    private final RowCollector collector;

    LimitedRows(PhysicalPlan.Limit limit, OperatorContext context) {
        this.limit = limit;
        // Short of all rows even without a count, since that is what makes the collector keep their order.
        long wanted = limit.offset() + Math.min(limit.count(), Long.MAX_VALUE - 1 - limit.offset());
        this.collector = new RowCollector(context.reserve("a limit"), wanted);
    }

    Sink sink() {
        return collector;
    }

    List<Batch> take() {
        List<Batch> kept = new ArrayList<>();
        long toSkip = limit.offset();
        long toKeep = limit.count();
        for (Batch batch : collector.takeBatches()) {
            int first = (int) Math.min(toSkip, batch.size());
            int count = (int) Math.min(toKeep, batch.size() - first);
            if (count > 0) {
                kept.add(batch.slice(first, count, Scratch.HEAP));
            }
            toSkip -= first;
            toKeep -= count;
        }
        return kept;
    }

    void release() {
        collector.release();
    }
}
