package dev.tenon.execute.join.multiway;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.profile.Counter;
import dev.tenon.setting.Setting;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of one multiway join that all its tasks share. It collects every input, and then joins them in memory if their
 * tries fit, or else partition by partition.
 *
 * <pre>sink, for each input -&gt; start -&gt; release</pre>
 */
public final class MultiwayJoin {
    private final PhysicalMultiwayJoin join;
    private final OperatorContext context;
    private final ChunkStore store;
    private final List<RowCollector> collectors;
    private List<List<Chunk>> inputs = List.of();
    private @Nullable InMemorySearch inMemory;

    public MultiwayJoin(PhysicalMultiwayJoin join, OperatorContext context) {
        this.join = join;
        this.context = context;
        this.store = context.newStore("a multiway join", context.settings().get(Setting.JOIN_BUFFER_SIZE));
        this.collectors = Lists.map(join.inputs(), input -> new RowCollector(store));
        context.scheduler().onSuspend(this::unload);
    }

    public Sink sink(int input) {
        return collectors.get(input);
    }

    /** Indexes the collected rows, and returns the source of the join's output. */
    public Source start() {
        inputs = Lists.map(collectors, RowCollector::takeChunks);
        countScans();
        if (inputs.stream().anyMatch(List::isEmpty)) {
            return Source.NONE;
        }
        InMemorySearch whole = new InMemorySearch(join, inputs, context, context.scheduler());
        if (whole.tryLoad(context.memory().budget().limit())) {
            inMemory = whole;
            return whole;
        }
        return new PartitionedSearch(join, inputs, store, context);
    }

    public void release() {
        unload();
        inMemory = null;
        inputs.forEach(chunks -> chunks.forEach(Chunk::free));
    }

    private void unload() {
        if (inMemory != null) {
            inMemory.unload();
        }
    }

    private void countScans() {
        context.profile().add(Counter.OUTER_SCANS, 1);
        context.profile().add(Counter.INNER_SCANS, inputs.size() - 1);
        inputs.forEach(chunks -> context.profile().add(Counter.ROWS_READ, Chunk.rows(chunks)));
        context.profile().add(Counter.COMPARISONS, 0);
        context.profile().add(Counter.ROWS_SPILLED, 0);
        context.profile().add(Counter.BYTES_SPILLED, 0);
        context.profile().raise(Counter.PEAK_MEMORY, 0);
    }
}
