package dev.tenon.execute.join.multiway;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.execute.pipeline.SerialReader;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.expression.Column;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.InputKey;
import dev.tenon.profile.Counter;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The join of inputs whose tries do not fit in memory. The inputs that have some variable are partitioned by its hash, and each
 * partition is joined with all of the other inputs. A part that is still too large is split by the next variable, so the parts
 * become the cells of a HyperCube. Each of the first parts is a morsel.
 *
 * <p>Rows that no hash separates, being duplicates, are joined block by block. The inputs of an EXISTS are divided only by the
 * variables that they share with the other inputs, or an outer row could be returned by several parts.
 */
final class PartitionedSearch implements Source {
    /** Each partition of each input needs a buffer, and each part reads the inputs that were not partitioned again. */
    private static final int MAX_FAN_OUT = 16;

    /** Whatever the batch size, fewer rows take less memory than the parts that they would be split into. */
    private static final int MIN_ROWS_PER_INPUT = 8;

    /** A partition with more of a variable's rows than this has a hub, which the greatest fan-out isolates soonest. */
    private static final double MAX_EVEN_SHARE = 0.75;

    private final PhysicalMultiwayJoin join;
    private final ChunkStore store;
    private final OperatorContext context;
    private final List<Part> parts;

    /**
     * Some rows of each input.
     *
     * @param owned the chunks that no part reads but this one and those that it is split into
     * @param skewed the variables that have a hub in it
     * @param exhausted the variables that have only one hash in it
     * @param levels how often its rows have been partitioned
     */
    private record Part(List<List<Chunk>> inputs, List<Chunk> owned, long skewed, long exhausted, int levels) {
        long rows() {
            return inputs.stream().mapToLong(Chunk::rows).sum();
        }

        /** What remains to be done when all its rows have been joined: to free them. */
        Part finished() {
            return new Part(List.of(), owned, skewed, exhausted, levels);
        }

        boolean hasMatches() {
            return !inputs.isEmpty() && inputs.stream().noneMatch(List::isEmpty);
        }
    }

    /** The caller frees the chunks of the inputs. */
    PartitionedSearch(PhysicalMultiwayJoin join, List<List<Chunk>> inputs, ChunkStore store, OperatorContext context) {
        this.join = join;
        this.store = store;
        this.context = context;
        Part whole = new Part(inputs, List.of(), 0, 0, 0);
        List<Part> split = split(whole, context.scheduler().threads(), context.scheduler());
        this.parts = split.isEmpty() ? List.of(whole) : split;
    }

    @Override
    public int morselCount() {
        return parts.size();
    }

    @Override
    public Reader newReader() {
        return new PartReader();
    }

    /** Empty if the part cannot be split, or has no more than a batch of rows for each input. */
    private List<Part> split(Part part, int minFanOut, Parallel parallel) {
        if (part.rows()
                        <= (long) Math.max(MIN_ROWS_PER_INPUT, context.batchSize())
                                * join.inputs().size()
                && part.inputs().stream().mapToLong(Chunk::bytes).sum() <= context.bufferBytes()) {
            return List.of();
        }
        Optional<Integer> variable = IntStream.range(0, join.variables().size())
                .filter(each -> (part.exhausted() >>> each & 1) == 0 && !join.isExistential(each))
                .boxed()
                .max(Comparator.comparingLong(each -> bytesWith(each, part.inputs())));
        if (variable.isEmpty()) {
            return halves(part);
        }
        // Every input has two variables or more, so each of them need divide it only by the square root.
        double excess = (double) TrieIndex.expectedBytes(join, part.inputs())
                / Math.max(1, InMemorySearch.limit(context.threadShare(), context));
        int fanOut = (int) Math.max(Math.max(2, minFanOut), Math.min(MAX_FAN_OUT, Math.ceil(Math.sqrt(excess))));
        return byHash(
                part, variable.get(), (part.skewed() >>> variable.get() & 1) == 0 ? fanOut : MAX_FAN_OUT, parallel);
    }

    private List<Part> byHash(Part part, int variable, int fanOut, Parallel parallel) {
        List<InputKey> keys = join.variables().get(variable).keys();
        VariablePartitions hashes = new VariablePartitions(part.levels(), fanOut);
        List<List<List<Chunk>>> partitions = new ArrayList<>();
        for (InputKey key : keys) {
            List<Column> layout = join.inputs().get(key.input()).columns();
            Partitioner partitioner =
                    new Partitioner(Layouts.types(layout), hashes.ruleFor(key.columns(), layout), store, context);
            partitioner.addAll(part.inputs().get(key.input()), Chunk::read, parallel);
            partitions.add(partitioner.partitions());
        }
        context.profile().raise(Counter.PARTITION_LEVELS, part.levels() + 1L);
        long total =
                partitions.stream().flatMap(List::stream).mapToLong(Chunk::rows).sum();
        List<Part> split = new ArrayList<>();
        for (int partition = 0; partition < fanOut; partition++) {
            List<List<Chunk>> inputs = new ArrayList<>(part.inputs());
            List<Chunk> owned = new ArrayList<>();
            for (int key = 0; key < keys.size(); key++) {
                inputs.set(keys.get(key).input(), partitions.get(key).get(partition));
                owned.addAll(partitions.get(key).get(partition));
            }
            boolean hasHub = (double) Chunk.rows(owned) > MAX_EVEN_SHARE * (double) total;
            long skewed = hasHub ? part.skewed() | 1L << variable : part.skewed() & ~(1L << variable);
            long exhausted = part.exhausted() | (hashes.hasOneHash(partition) ? 1L << variable : 0);
            split.add(new Part(inputs, owned, skewed, exhausted, part.levels() + 1));
        }
        return split;
    }

    /** Divides the largest input between two parts. */
    private List<Part> halves(Part part) {
        return IntStream.range(0, part.inputs().size())
                .filter(input -> !join.isSemi(input) && part.inputs().get(input).size() > 1)
                .boxed()
                .max(Comparator.comparingLong(input -> Chunk.bytes(part.inputs().get(input))))
                .map(input -> {
                    int count = part.inputs().get(input).size();
                    return List.of(block(part, input, 0, count / 2), block(part, input, count / 2, count));
                })
                .orElse(List.of());
    }

    private static Part block(Part part, int input, int from, int to) {
        List<List<Chunk>> inputs = new ArrayList<>(part.inputs());
        inputs.set(input, inputs.get(input).subList(from, to));
        return new Part(inputs, List.of(), part.skewed(), part.exhausted(), part.levels());
    }

    private long bytesWith(int variable, List<List<Chunk>> inputs) {
        return join.variables().get(variable).keys().stream()
                .mapToLong(key -> Chunk.bytes(inputs.get(key.input())))
                .sum();
    }

    private final class PartReader implements Reader {
        private final Deque<Part> pending = new ArrayDeque<>();
        private @Nullable InMemorySearch search;
        private @Nullable Reader output;

        @Override
        public void open(int morsel) {
            pending.push(parts.get(morsel));
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = output == null ? null : output.next();
            if (batch != null) {
                return batch;
            }
            close();
            Part part = pending.poll();
            if (part == null) {
                return null;
            } else if (part.hasMatches()) {
                pending.push(part.finished());
                joinOrSplit(part);
            } else {
                part.owned().forEach(Chunk::free);
            }
            return Batch.EMPTY;
        }

        @Override
        public void detach() {
            if (output != null && search != null) {
                output.detach();
                search.unload();
            }
        }

        @Override
        public void close() {
            detach();
            output = null;
            search = null;
        }

        private void joinOrSplit(Part part) {
            InMemorySearch whole = new InMemorySearch(join, part.inputs(), context, Parallel.SERIAL);
            if (!whole.tryLoad(context.threadShare())) {
                List<Part> split = split(part, 0, Parallel.SERIAL);
                if (!split.isEmpty()) {
                    split.forEach(pending::push);
                    return;
                }
                whole.load();
            }
            search = whole;
            output = new SerialReader(List.of(whole));
        }
    }
}
