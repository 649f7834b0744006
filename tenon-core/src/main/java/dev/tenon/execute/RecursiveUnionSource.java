package dev.tenon.execute;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.ChunkedRows;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.MaterializedSource;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalRecursiveUnion;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.setting.Setting;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The source of a recursive WITH item. Each round runs the step as a nested query over the work table, which is the previous round's rows.
 * A round runs only when those have been read, so a LIMIT ends a recursion that has no end of its own. It holds two rounds, which can
 * spill, and for UNION the {@link SeenRows}.
 */
final class RecursiveUnionSource implements Source {
    /**
     * A round runs in parallel only if the previous one took longer than this. Otherwise waking threads costs more than it
     * saves.
     */
    private static final long PARALLEL_NANOSECONDS = 2_000_000;

    private final PhysicalRecursiveUnion recursion;
    private final List<Type> types;
    private final OperatorContext context;
    private final Function<PhysicalPlan, OperatorContext> contexts;
    private final PrebuiltInputs prebuilt;
    private final ChunkStore store;
    private final MaterializedSource workTable;
    private final SeenRows seen;
    private volatile Cancellation running = new Cancellation();
    private long lastNanoseconds = Long.MAX_VALUE;
    private int rounds;

    /** {@code outerWorkTables} are the work tables of the enclosing recursions, by id. */
    RecursiveUnionSource(
            PhysicalRecursiveUnion recursion,
            Map<Integer, Source> outerWorkTables,
            OperatorContext context,
            Function<PhysicalPlan, OperatorContext> contexts) {
        this.recursion = recursion;
        this.types = Layouts.types(recursion.layout());
        this.context = context;
        this.contexts = contexts;
        this.store = context.newStore("a round of " + recursion.alias());
        this.workTable = new MaterializedSource(context.batchSize());
        this.seen = new SeenRows(types, recursion.alias(), context);
        Map<Integer, Source> workTables = new HashMap<>(outerWorkTables);
        workTables.put(recursion.id(), workTable);
        this.prebuilt = new PrebuiltInputs(Map.of(), PrebuiltInputs.NOTHING.builds(), workTables);
        context.scheduler().onStop(reason -> running.cancel(reason));
    }

    @Override
    public int morselCount() {
        return 1;
    }

    @Override
    public Reader newReader() {
        return new Reader() {
            private final Deque<Chunk> unread = new ArrayDeque<>();
            private Batch chunk = Batch.EMPTY;
            private int position;

            @Override
            public void open(int morsel) {
                unread.addAll(nextRound());
            }

            @Override
            public @Nullable Batch next() {
                if (position == chunk.size()) {
                    if (unread.isEmpty() && workTable.morselCount() > 0) {
                        unread.addAll(nextRound());
                    }
                    if (unread.isEmpty()) {
                        return null;
                    }
                    chunk = unread.remove().read();
                    position = 0;
                }
                int count = Math.min(context.batchSize(), chunk.size() - position);
                position += count;
                return chunk.slice(position - count, count, Scratch.HEAP);
            }

            @Override
            public void detach() {
                seen.unload();
            }

            @Override
            public void close() {
                workTable.release();
                seen.close();
            }
        };
    }

    private List<Chunk> nextRound() {
        List<Chunk> all = run(rounds == 0 ? recursion.anchor() : recursion.step());
        List<Chunk> kept = recursion.distinct() ? seen.addAll(all, store) : all;
        workTable.release();
        workTable.hold(new ChunkedRows(kept, types), 0, Long.MAX_VALUE);
        int limit = context.settings().get(Setting.MAX_RECURSION);
        if (rounds++ > limit && !kept.isEmpty()) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "\"%s\" still gives rows after %d rounds of recursion; if it is to end, raise max_recursion, and if the data has a cycle, write UNION in place of UNION ALL"
                            .formatted(recursion.alias(), limit));
        }
        return kept;
    }

    private List<Chunk> run(PhysicalPlan plan) {
        long start = System.nanoTime();
        RowCollector rows = new RowCollector(store);
        running = new Cancellation();
        context.scheduler().check();
        try (MemoryAccount memory = context.memory().budget().openAccount(context.scheduler()::check)) {
            context.scheduler().runNested(lastNanoseconds > PARALLEL_NANOSECONDS, running, scheduler -> {
                EventGraph graph = new EventGraph();
                PlanCompiler compiler = new PlanCompiler(
                        graph,
                        node -> new OperatorContext(
                                context.settings(),
                                context.environment(),
                                memory,
                                context.spillFile(),
                                scheduler,
                                contexts.apply(node).profile()),
                        prebuilt);
                Pipeline.endAll(compiler.compile(plan), rows, new OperatorProfile());
                return graph.events();
            });
        }
        lastNanoseconds = System.nanoTime() - start;
        return rows.takeChunks();
    }
}
