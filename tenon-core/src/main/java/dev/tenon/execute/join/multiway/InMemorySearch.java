package dev.tenon.execute.join.multiway;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.setting.Setting;
import dev.tenon.spill.Chunk;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The join of inputs whose tries fit in memory. When the query is suspended the tries are dropped, and the next reader builds
 * them again from the chunks. They come out the same, so a reader resumes by repeating its morsel, less the rows that it has
 * returned.
 */
final class InMemorySearch implements Source {
    /** The rest is left for the searches' own buffers, and for the operators after the join. */
    private static final double MAX_SHARE_FOR_TRIES = 0.75;

    private final PhysicalMultiwayJoin join;
    private final List<List<Chunk>> inputs;
    private final OperatorContext context;
    private final Parallel parallel;
    private final Reservation memory;
    private List<SearchMorsel> morsels = List.of();
    private @Nullable TrieIndex index;

    /** No input is empty. The caller frees the chunks. */
    InMemorySearch(PhysicalMultiwayJoin join, List<List<Chunk>> inputs, OperatorContext context, Parallel parallel) {
        this.join = join;
        this.inputs = inputs;
        this.context = context;
        this.parallel = parallel;
        this.memory = context.reserve("the tries of a multiway join");
    }

    /** The most that the tries may take of the memory that is available. */
    static long limit(long availableBytes, OperatorContext context) {
        return Math.min(
                context.settings().get(Setting.JOIN_BUFFER_SIZE), (long) (MAX_SHARE_FOR_TRIES * availableBytes));
    }

    /** Builds the tries, if they fit in the available memory. */
    boolean tryLoad(long availableBytes) {
        return load(new LoadBudget(memory, limit(availableBytes, context), context));
    }

    /** Builds the tries, or fails for lack of memory. */
    void load() {
        load(new LoadBudget(memory, LoadBudget.REQUIRED, context));
    }

    synchronized void unload() {
        index = null;
        memory.close();
    }

    @Override
    public int morselCount() {
        return morsels.size();
    }

    @Override
    public Reader newReader() {
        return new MorselReader();
    }

    private synchronized boolean load(LoadBudget budget) {
        index = TrieIndex.build(join, inputs, budget, parallel).orElse(null);
        if (index == null) {
            memory.close();
            return false;
        }
        morsels = SearchMorsel.divide(join, index, context.batchSize());
        return true;
    }

    private synchronized TrieIndex index() {
        if (index == null) {
            load();
        }
        return requireNonNull(index);
    }

    private final class MorselReader implements Reader {
        private final Reservation buffers = context.reserve("the partner lists of a multiway join");
        private @Nullable MatchOutput output;
        private int morsel;
        private boolean started;
        private long returnedRows;
        private long rowsToSkip;

        @Override
        public void open(int number) {
            morsel = number;
            started = false;
            returnedRows = 0;
        }

        @Override
        public @Nullable Batch next() {
            if (output == null) {
                output = new MatchOutput(join, index(), buffers, context);
            }
            if (!started) {
                output.start(morsels.get(morsel));
                started = true;
                rowsToSkip = returnedRows;
            }
            Batch batch = output.next();
            if (batch == null) {
                return null;
            }
            int skipped = (int) Math.min(rowsToSkip, batch.size());
            rowsToSkip -= skipped;
            returnedRows += batch.size() - skipped;
            return batch.slice(skipped, batch.size() - skipped, Scratch.HEAP);
        }

        @Override
        public void detach() {
            close();
        }

        @Override
        public void close() {
            output = null;
            started = false;
            buffers.close();
        }
    }
}
