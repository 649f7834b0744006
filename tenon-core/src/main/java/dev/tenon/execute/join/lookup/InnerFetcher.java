package dev.tenon.execute.join.lookup;

import dev.tenon.catalog.source.Split;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.scan.ScanReader;
import dev.tenon.memory.Reservation;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs splits through the scan and operators of an {@link InnerSide}, and can pause after any batch. One thread uses it
 * at a time.
 */
final class InnerFetcher implements AutoCloseable {
    private final ScanReader reader;
    private final List<Operator> operators = new ArrayList<>();
    private final List<OperatorProfile> profiles = new ArrayList<>();
    private final OperatorContext context;

    /** 0 is the reader, and {@code n} the nth operator; below 0 between splits. */
    private int level = -1;

    /** What is left of the last batch that came out. */
    private BatchSplitter output = new BatchSplitter(Batch.EMPTY);

    InnerFetcher(InnerSide inner, ScanReader reader, OperatorContext context) {
        this.reader = reader;
        this.context = context;
        profiles.add(inner.scanProfile());
        for (InnerSide.Step step : inner.steps()) {
            operators.add(step.operators().get());
            profiles.add(step.profile());
        }
    }

    boolean isInSplit() {
        return level >= 0;
    }

    /**
     * Fetches and reserves rows until it has {@code maxRows} or {@code maxBytes}. It continues its current split, and
     * then takes more from a queue that other fetchers may share.
     */
    List<Batch> fetch(Queue<Split> splits, long maxRows, long maxBytes, Reservation memory) {
        List<Batch> fetched = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        while (rows < maxRows && bytes < maxBytes && (isInSplit() || open(splits.poll()))) {
            context.scheduler().check();
            if (!output.hasNext()) {
                output = new BatchSplitter(step());
            }
            if (output.hasNext()) {
                Batch copy = output.next().copy();
                memory.grow(copy.retainedBytes());
                fetched.add(copy);
                rows += copy.size();
                bytes += copy.retainedBytes();
            }
        }
        return fetched;
    }

    /** Abandons the current split. The operators are drained, since they cannot take another batch before that. */
    void abandon() {
        output = new BatchSplitter(Batch.EMPTY);
        while (level > 0) {
            context.scheduler().check();
            step();
        }
        level = -1;
    }

    Set<Integer> reportLookups() {
        return reader.reportLookups(context.profile());
    }

    @Override
    public void close() {
        reader.close();
        operators.forEach(Operator::close);
    }

    private boolean open(@Nullable Split split) {
        if (split != null) {
            reader.open(split);
            level = 0;
        }
        return split != null;
    }

    /** Returns the batch that came out of the last operator, which is empty if none did. */
    private Batch step() {
        Batch batch = level == 0 ? reader.next() : operators.get(level - 1).next();
        if (batch == null) {
            level--;
        } else if (batch.size() > 0) {
            profiles.get(level).add(Counter.OUTPUT_ROWS, batch.size());
            if (level == operators.size()) {
                return batch;
            }
            operators.get(level++).accept(batch);
        }
        return Batch.EMPTY;
    }
}
